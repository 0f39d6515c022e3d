/** The bundler imports a style sheet as text. */
declare module '*.css' {
  const text: string
  export default text
}

/** dsh supplies this module. These are the parts of it that every supported release has. */
declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, FC, ReactNode } from 'react'

  export const Button: FC<
    ButtonHTMLAttributes<HTMLButtonElement> & {
      variant?: 'primary' | 'outline' | 'ghost'
      size?: 'sm' | 'md'
      icon?: ReactNode
    }
  >
  export const DisclosureRow: FC<{
    icon: ReactNode
    title: string
    titleClassName?: string
    running?: boolean
    open: boolean
    expandable: boolean
    expandOnRowClick?: boolean
    keepContentWhenOpen?: boolean
    collapsedContent?: ReactNode
    onToggle(): void
    children?: ReactNode
  }>
  export const Modal: FC<{
    open: boolean
    headless?: boolean
    title: string
    className?: string
    onClose(): void
    children?: ReactNode
  }>
}
