// The parts of dsh that the plugin uses. Depending on its own packages for types would risk a second copy at run time.

export type Disposer = () => unknown

export interface Block {
  type: string
  text?: string
}

export interface Event {
  type: string
  seq: number
  time: number
  data: any
  surfaceOp?: 'append' | object
}

export interface Header {
  id: string
  version: number
  createdAt: number
  cwd?: string
  parentSession?: string
  origin?: string
  seedLength?: number
}

export interface Session {
  header: Header
  firstLiveSeq?: number
  inheritedEventCount?: number
  events?: readonly Event[]
  snapshotEvents?(from: number): readonly Event[]
  append(type: string, data: object, options?: object): Event
}

export interface Agent {
  session: Session
  ctx: Context
}

export interface Assembly {
  agent?: Agent
  scope?: object
}

export interface Execution {
  callId: string
  name: string
  arguments: unknown
  agent?: Agent
  parent?: symbol
  signal?: AbortSignal
}

export interface ToolResult {
  isError: boolean
  content: Block[]
  value?: any
  error?: { message: string; info?: { code?: string } }
}

export interface Invocation {
  agent: Agent
  rawInput: string
  signal: AbortSignal
}

export interface Context {
  root: Context
  systemPrompt: {
    section(section: { name: string; order: number; text: string | ((assembly: Assembly) => string) }): Disposer
    context(context: { name: string; order: number; text: string }): Disposer
    variable(name: string, provider: (assembly: Assembly) => string): Disposer
    assemble(assembly: Assembly): Promise<{ sections: { name: string; text: string }[] }>
    getSectionOrder?(slot: string): number | undefined
  }
  tools: {
    register(definition: object): Disposer
    get(name: string, scope?: object): object | undefined
    layers?: { chainLayers?(scope: object): { admits?(name: string): boolean }[] }
  }
  commands: { register(definition: object): Disposer }
  shellEnv: { register(contributor: object): Disposer }
  agentPresets: any
  connection: any
  settings: any
  get(service: string): any
  on(event: string, listener: (...args: any[]) => unknown, options?: { prepend: boolean }): Disposer
  emit(event: string, ...args: unknown[]): void
  plugin(apply: (ctx: Context) => unknown): PromiseLike<unknown> & { dispose: Disposer }
  effect(start: () => Disposer): Disposer
  inject(services: string[], start: (ctx: Context) => unknown): { dispose: Disposer }
}
