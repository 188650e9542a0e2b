export {
  addTodo,
  clearTodos,
  completeTodo,
  deleteTodo,
  getStorePath,
  getTodo,
  listTodos,
  loadStore,
  parkTodo,
  renderOpenBlock,
  saveStore,
  setProjectMaxOpen,
  updateTodo,
} from "./armory-api";
export type {
  BacklogOptions,
  Checkup,
  HardPruned,
  HistoryFilter,
  ListFilter,
  NextScope,
  SaveStoreOptions,
  StartUp,
  Store,
} from "@pi-docket/backlog";
export { type Backlog, openBacklog } from "./open-backlog";
export type { Exported, ExportFormat, ExportOptions, Imported, ImportFormat, ImportOptions } from "@pi-docket/exchange";
export { HostedAgent, type HostedAgentOptions, planTool, type Reply, todoTool } from "@pi-docket/actions";
export type { Host, Tool, ToolAnswer, ToolCall } from "@pi-docket/actions";
export type { Plan, Step } from "@pi-docket/plan";
export { type AgentAtWork, PlanSession } from "@pi-docket/sessions";
export type {
  RemoteInput,
  RemoteStatus,
  SharePreview,
  Stopped,
  Synced,
  SyncOptions,
  SyncStatus,
} from "@pi-docket/sync";
export { TodoError } from "@pi-docket/domain";
export type {
  Activity,
  AddInput,
  Advice,
  ArchiveOverview,
  Changed,
  Config,
  Detail,
  ErrorCode,
  History,
  Page,
  Priority,
  Project,
  Renamed,
  Setting,
  Status,
  Todo,
  TodoChange,
  UpdateInput,
  WorkSoFar,
} from "@pi-docket/domain";
