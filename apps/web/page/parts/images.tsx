import type { ShownImage } from '@dsh-keel/dsh-session-view'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { asApiError, getBlob } from '../api.ts'
import { t } from '../text.ts'

interface ImagesProps {
  images: readonly ShownImage[] | undefined
  /** Gives each image a button that calls this. */
  onRemove?(image: ShownImage): void
}

export function Images({ images, onRemove }: ImagesProps): VNode | null {
  if (!images?.length) return null
  return (
    <div class="images">
      {images.map((image) => (
        <figure key={image.attachmentId}>
          <Picture image={image} />
          {onRemove && (
            <button
              class="chip"
              aria-label={t('Remove {name}', { name: image.name ?? t('image') })}
              onClick={() => onRemove(image)}
            >
              {t('Remove')}
            </button>
          )}
        </figure>
      ))}
    </div>
  )
}

/** An `img` cannot send the token, so the bytes are fetched first. A click shows it at full size. */
function Picture({ image: { attachmentId, name = t('image'), width, height } }: { image: ShownImage }): VNode {
  const [loaded, setLoaded] = useState<{ url?: string; error?: string }>({})
  const [isEnlarged, setEnlarged] = useState(false)
  useEffect(() => {
    const controller = new AbortController()
    let url: string | undefined
    getBlob(`images/${encodeURIComponent(attachmentId)}`, controller.signal).then(
      (blob) => setLoaded({ url: (url = URL.createObjectURL(blob)) }),
      (error: unknown) => setLoaded({ error: asApiError(error).message }),
    )
    return () => {
      controller.abort()
      if (url) URL.revokeObjectURL(url)
    }
  }, [attachmentId])
  if (loaded.error) return <span class="note bad">{`${name}: ${loaded.error}`}</span>
  return (
    <button class="picture" aria-expanded={isEnlarged} title={name} onClick={() => setEnlarged(!isEnlarged)}>
      <img src={loaded.url} alt={name} width={width} height={height} />
    </button>
  )
}
