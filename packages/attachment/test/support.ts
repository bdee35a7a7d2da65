import { randomBytes } from 'node:crypto'
import { PhotonImage } from '@silvia-odwyer/photon-node'

const filled = (width, height, rgba) =>
  new PhotonImage(Buffer.alloc(width * height * 4, Buffer.from(rgba)), width, height)

/** A PNG of one colour. */
export const png = (width, height, rgba = [200, 30, 30, 255]) => Buffer.from(filled(width, height, rgba).get_bytes())

export const webp = (width, height) => Buffer.from(filled(width, height, [0, 0, 255, 255]).get_bytes_webp())

/** A PNG that does not compress. */
export const noise = (side) => Buffer.from(new PhotonImage(randomBytes(side * side * 4), side, side).get_bytes())

/** A 32×16 JPEG, black but for a white top left corner, with an EXIF orientation. */
export function photo(orientation) {
  const pixels = Buffer.alloc(32 * 16 * 4, Buffer.from([0, 0, 0, 255]))
  for (let y = 0; y < 8; y++) pixels.fill(255, y * 32 * 4, (y * 32 + 8) * 4)
  const jpeg = Buffer.from(new PhotonImage(pixels, 32, 16).get_bytes_jpeg(90))
  const exif = Buffer.from(
    `ffe100224578696600004d4d002a0000000800010112000300000001000${orientation}000000000000`,
    'hex',
  )
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)])
}

export function redAt(data, x, y) {
  const image = PhotonImage.new_from_byteslice(data)
  return image.get_raw_pixels()[(y * image.get_width() + x) * 4]
}
