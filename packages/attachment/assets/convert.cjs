// Runs in a worker thread for one image, so that decoding never stalls a session and its memory is given back.
const { parentPort, workerData } = require('node:worker_threads')

const { library, data, width, height, orientation, maxBytes, preferJpeg, checkOnly } = workerData
const { PhotonImage, resize, SamplingFilter } = require(library)

const JPEG_QUALITY = 85
const SHRINK_FACTOR = 0.75

/** Applies an EXIF orientation, which encoding would otherwise lose. From 5 up, the sides change places. */
function upright(image) {
  if (!(orientation > 1 && orientation <= 8)) return image
  const [w, h] = [image.get_width(), image.get_height()]
  const from = new Uint32Array(image.get_raw_pixels().buffer)
  const to = new Uint32Array(from.length)
  const [mirrorsX, mirrorsY, swaps] = [
    [2, 3, 7, 8].includes(orientation),
    [3, 4, 6, 7].includes(orientation),
    orientation > 4,
  ]
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const [u, v] = [mirrorsX ? w - 1 - x : x, mirrorsY ? h - 1 - y : y]
      to[swaps ? u * h + v : v * w + u] = from[y * w + x]
    }
  }
  return new PhotonImage(new Uint8Array(to.buffer), swaps ? h : w, swaps ? w : h)
}

/** JPEG has no transparency, and dark text on a clear background would come out as black on black. */
function onWhite(image) {
  const pixels = image.get_raw_pixels()
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = pixels[at + 3] / 255
    if (opacity === 1) continue
    for (let channel = at; channel < at + 3; channel++) pixels[channel] = 255 - (255 - pixels[channel]) * opacity
    pixels[at + 3] = 255
  }
  return new PhotonImage(pixels, image.get_width(), image.get_height())
}

function convert(original) {
  for (let scale = 1; ; scale *= SHRINK_FACTOR) {
    const [w, h] = [width, height].map((side) => Math.max(1, Math.round(side * scale)))
    const image = upright(resize(original, w, h, SamplingFilter.CatmullRom))
    const size = { width: image.get_width(), height: image.get_height() }
    const png = preferJpeg ? undefined : image.get_bytes()
    if (png?.length <= maxBytes) return { ...size, mediaType: 'image/png', data: png }
    const jpeg = onWhite(image).get_bytes_jpeg(JPEG_QUALITY)
    if (jpeg.length <= maxBytes) return { ...size, mediaType: 'image/jpeg', data: jpeg }
    if (w * h === 1) return undefined
  }
}

const original = PhotonImage.new_from_byteslice(data)
parentPort.postMessage(checkOnly ? undefined : convert(original))
