// Code generated from the Go types by internal/sdktypes. DO NOT EDIT.

export const CORE_VERSION = "0.2.0";

/** A run in one of these states is over. */
export const FINAL_STATES: readonly State[] = ["refused", "stopped", "completed", "failed"];

export interface Abilities {
  dispensers?: Array<Dispenser>;
  heat?: Array<HeatSource>;
  inventory?: Inventory;
  languages?: Array<string>;
  manipulation?: Manipulation;
  notify?: Notify;
  ops?: Array<Op>;
  sensors?: Array<Sensor>;
  vessels?: Array<Vessel>;
  [extension: `x-${string}`]: unknown;
}

export interface Abort {
  neverLeave?: Array<string>;
  steps: Array<"heat_off" | "lid_on" | "vent_on" | "move_pan_to_cool_zone_if_capable" | "retract_arm" | "stop_motion" | "unlock_doors" | "alert_user" | "alert_emergency_contact" | "call_emergency_services_if_fire">;
  [extension: `x-${string}`]: unknown;
}

export interface Accompaniment {
  item?: string;
  optional?: boolean;
  /** an id, cw:CATALOG:ID or URL#ID */
  recipeId?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Actor {
  id: string;
  kind: "human" | "robot" | "appliance" | "agent" | "hub" | "service" | "sensor";
  model?: string;
  name?: string;
  vendor?: string;
  [extension: `x-${string}`]: unknown;
}

export interface AdvanceTask {
  /** a duration such as PT90S, PT1H30M or P2D */
  lead?: string;
  node?: RecipeNode;
  task?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Affordances {
  forceN?: Range;
  grasp?: Array<string>;
  hygiene?: Array<string>;
  liftKg?: number;
  precisionMm?: number;
  tools?: Array<string>;
  twoHanded?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface AgentInfo {
  model?: string;
  vendor?: string;
  version?: string;
  [extension: `x-${string}`]: unknown;
}

export interface AgentMandate {
  agent: string;
  agentInfo?: AgentInfo;
  allowedProviders?: Array<string>;
  confirmBefore?: Array<"any_payment" | "payment_over_cap" | "irreversible" | "safety_override" | "new_provider" | "sharing_data" | "diet_or_allergen_change">;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  expires: Timestamp;
  perOrderCap?: Money;
  principal: string;
  scopes: Array<Scope>;
  signature?: Signature;
  spendCap?: Money;
  [extension: `x-${string}`]: unknown;
}

export interface Alert {
  action: LimitAction;
  asked?: boolean;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  at: Timestamp;
  detail: string;
  limit: string;
  node?: string;
}

export type Algorithm = "EdDSA" | "ES256";

export interface AllergenLists {
  eu14?: Array<"cereals_gluten" | "crustaceans" | "eggs" | "fish" | "peanuts" | "soybeans" | "milk" | "nuts" | "celery" | "mustard" | "sesame" | "sulphites" | "lupin" | "molluscs">;
  mayContain?: Array<string>;
  us9?: Array<"milk" | "eggs" | "fish" | "crustacean_shellfish" | "tree_nuts" | "peanuts" | "wheat" | "soybeans" | "sesame">;
  [extension: `x-${string}`]: unknown;
}

export interface Alternative {
  energy?: EnergyEstimate;
  equipment?: Array<string>;
  id: string;
  /** an object whose every key is a language tag such as en or ar-EG */
  label?: LangMap;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  op: string;
  params?: Record<string, unknown>;
  quality?: "better" | "same" | "minor_loss" | "noticeable_loss";
  timeFactor?: number;
  until?: ConditionTree;
  when?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export interface AppliesTo {
  foodClass?: string;
  medium?: string;
  ops?: Array<string>;
}

export interface Assignment {
  allowed?: Array<"human" | "robot" | "appliance" | "any">;
  preferred?: "human" | "robot" | "appliance";
  reason?: string;
  [extension: `x-${string}`]: unknown;
}

export type Attention = "none" | "periodic" | "monitor" | "continuous";

export interface CCP {
  corrective: string;
  criticalLimit: string | Record<string, unknown>;
  hazard: string;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  id: string;
  limit?: Condition;
  monitoring: Array<string>;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  node: string;
  record?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface Calibration {
  by?: string;
  certificate?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  lastAt?: Timestamp;
  method?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  validUntil?: Timestamp;
  [extension: `x-${string}`]: unknown;
}

export interface Capabilities {
  actor: Actor;
  capabilities: Abilities;
  /** a version such as 0.2.0 */
  cookwala: string;
  currentLimitations?: Array<Degradation>;
  firmware?: string;
  interfaces: Interfaces;
  location?: Location;
  meta?: Meta;
  roles: Array<"executor" | "appliance" | "sensor" | "inventory" | "orderer" | "notifier" | "safety_monitor" | "planner" | "hub" | "display" | "voice">;
  safety: DeviceSafety;
  signature?: Signature;
  [extension: `x-${string}`]: unknown;
}

export interface Certification {
  body?: string;
  certificate?: string;
  selfDeclared?: boolean;
  standard: string;
  [extension: `x-${string}`]: unknown;
}

export interface CertificationRef {
  authority: string;
  /** sha256: and 64 hexadecimal digits in lower case */
  hash: string;
  id: string;
  /** a certification scheme such as halal, vegan or x-acme */
  scheme: string;
  /** a full address such as https://example.org/page */
  url?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  validUntil?: Timestamp;
  [extension: `x-${string}`]: unknown;
}

export interface CloudEvent {
  cookwalalatency?: string;
  cookwalapriority?: string;
  cookwalaseq?: number;
  data: Record<string, unknown>;
  datacontenttype: "application/json";
  id: string;
  source: string;
  specversion: "1.0";
  subject?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  time: Timestamp;
  type: string;
}

export type Condition = ConditionTree | ConditionCheck;

export interface ConditionCheck {
  between?: Array<number | string>;
  confidence?: number;
  eq?: unknown;
  /** a number */
  gte?: number | string;
  /** a duration such as PT90S, PT1H30M or P2D */
  holdFor?: string;
  humanConfirm?: boolean;
  /** a number */
  lte?: number | string;
  optional?: boolean;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  sensor?: string;
  target?: string;
  unit?: Unit;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  vision?: string;
  [extension: `x-${string}`]: unknown;
}

export interface ConditionTree {
  all?: Array<Condition>;
  any?: Array<Condition>;
  /** a duration such as PT90S, PT1H30M or P2D */
  maxTime?: string;
  /** a duration such as PT90S, PT1H30M or P2D */
  minTime?: string;
  /** a duration such as PT90S, PT1H30M or P2D */
  nominalTime?: string;
  not?: Condition;
  onSensorMissing?: Fallback;
  [extension: `x-${string}`]: unknown;
}

export interface Consent {
  dataset: "none" | "research_only" | "open";
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  grantedAt?: Timestamp;
  grantedBy?: string;
  withdrawable?: true;
}

export interface Constraints {
  capacityMl?: Range;
  diameterMm?: Range;
  inductionCompatible?: boolean;
  lid?: boolean;
  material?: Array<string>;
  maxTempC?: number;
  ovenSafe?: boolean;
  powerW?: Range;
  [extension: `x-${string}`]: unknown;
}

export interface Cost {
  buckets?: Record<string, number>;
  currency?: string;
  priceYear?: number;
  region?: string;
  total?: number;
  [extension: `x-${string}`]: unknown;
}

export interface CurrentStep {
  node?: string;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  op?: string;
  progress?: number;
  readings?: Array<Reading>;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  startedAt?: Timestamp;
  verifiedBy?: VerifiedBy;
}

export interface Degradation {
  affects?: Array<string>;
  area: "vision" | "low_light" | "glare" | "depth_sensing" | "touch_force" | "gripper" | "arm_reach" | "mobility" | "temperature_sensing" | "smell_sensing" | "audio" | "speech" | "compute" | "network" | "battery" | "calibration" | "tool_missing" | "appliance_fault" | "space_constraint" | "human_unavailable" | "custom";
  detail?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  expectedUntil?: Timestamp;
  id: string;
  measured?: Record<string, unknown>;
  severity: Impairment;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  since?: Timestamp;
  subject?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Deviation {
  detail?: string;
  kind: DeviationKind;
}

export type DeviationKind = "substitution" | "extended_time" | "shortened_time" | "temperature_excursion" | "skipped_optional" | "human_took_over" | "other";

export interface DeviceSafety {
  certifications: Array<Certification>;
  emergencyStop: "physical" | "remote" | "both" | "none";
  minVerificationLevel?: MinLevels;
  policyPacks?: Array<string>;
  presenceDetection: boolean;
  unattendedOps?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export interface DeviceTool {
  class: string;
  id?: string;
}

export interface DietaryClaim {
  basis: "ingredients" | "certified";
  certificate?: string;
  certifications?: Array<CertificationRef>;
  claim: "halal" | "kosher" | "vegetarian" | "vegan" | "gluten_free" | "dairy_free" | "lactose_free" | "nut_free" | "low_sodium" | "diabetic_friendly" | "pregnancy_safe" | "infant_safe";
  note?: string;
  ruleset?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Dish {
  course?: "breakfast" | "starter" | "soup" | "salad" | "main" | "side" | "bread" | "dessert" | "snack" | "drink" | "sauce" | "condiment" | "baby" | "other";
  cuisine?: Array<string>;
  difficulty?: "easy" | "medium" | "hard";
  images?: Array<Image>;
  localName?: string;
  /** an object whose every key is a language tag such as en or ar-EG */
  names: LangMap;
  tags?: Array<string>;
  /** a Wikidata item such as Q42 */
  wikidata?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Dispenser {
  accuracyG?: number;
  capacityG?: number;
  kind?: "solid" | "liquid" | "spice" | "oil" | "water";
  slot?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Economy {
  bulkWith?: Array<string>;
  costClass?: "cheap" | "moderate" | "expensive";
  minRatio?: number;
  stretchable?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface Edge {
  from: string;
  /** a duration such as PT90S, PT1H30M or P2D */
  lag?: string;
  to: string;
  type?: EdgeType;
  [extension: `x-${string}`]: unknown;
}

export type EdgeType = "finish_to_start" | "start_to_start" | "finish_to_finish";

export interface EnergyEstimate {
  basis?: string;
  co2eKg?: number;
  gasMJ?: number;
  kWh?: number;
  peakW?: number;
  robotWh?: number;
  source?: "electric_induction" | "electric_resistive" | "natural_gas" | "propane" | "charcoal" | "wood" | "solar_cooker" | "battery" | "any";
  waterL?: number;
  [extension: `x-${string}`]: unknown;
}

export interface Environment {
  childrenPetsKeepAway?: boolean;
  openFlame?: boolean;
  smokeExpected?: boolean;
  ventilation?: "none" | "recommended" | "required";
  [extension: `x-${string}`]: unknown;
}

export interface Equipment {
  /** a lower-case id that starts with cw. or x-VENDOR. */
  class: string;
  constraints?: Constraints;
  optional?: boolean;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  ref: string;
  [extension: `x-${string}`]: unknown;
}

export interface Evidence {
  deviceClasses?: Array<string>;
  fieldReports?: number;
  humanReviews?: number;
  incidents?: number;
  simulatorRuns?: number;
  [extension: `x-${string}`]: unknown;
}

export interface ExecuteRequest {
  allergenBlocks?: Array<string>;
  /** a version of Core 0.2, such as 0.2.0 */
  core: string;
  /** an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit */
  id: string;
  idempotencyKey: string;
  kind: "ExecuteRequest";
  mandate?: AgentMandate;
  operatingMode?: string;
  /** an id, cw:CATALOG:ID or URL#ID */
  recipe: string;
  /** sha256: and 64 hexadecimal digits in lower case */
  recipeHash: string;
  requestedBy: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  serveBy?: Timestamp;
  servings?: number;
  [extension: `x-${string}`]: unknown;
}

export interface ExecutionLog {
  consent: Consent;
  /** a version of Core 0.2, such as 0.2.0 */
  core: string;
  device: LogDevice;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  endedAt?: Timestamp;
  energyKwh?: number;
  humanInterventions?: Array<Intervention>;
  /** an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit */
  id: string;
  kind: "ExecutionLog";
  outcome: Outcome;
  privacy: Privacy;
  rating?: Rating;
  /** an id, cw:CATALOG:ID or URL#ID */
  recipe: string;
  /** sha256: and 64 hexadecimal digits in lower case */
  recipeHash: string;
  safetyEvents?: Array<SafetyEvent>;
  servings?: number;
  signature?: Signature;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  startedAt: Timestamp;
  steps: Array<LogStep>;
  wasteG?: number;
  [extension: `x-${string}`]: unknown;
}

export interface ExecutionStatus {
  /** a version of Core 0.2, such as 0.2.0 */
  core: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  eta?: Timestamp;
  humanNeeded?: HumanNeeded;
  /** an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit */
  id: string;
  kind: "ExecutionStatus";
  refusal?: Refusal;
  /** an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit */
  request: string;
  seq: number;
  state: State;
  step?: CurrentStep;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  updatedAt: Timestamp;
  "x-hub-alerts"?: Array<Alert>;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  "x-hub-createdAt"?: Timestamp;
  "x-hub-device"?: string;
  "x-hub-faults"?: Array<string>;
  "x-hub-handedOverAs"?: string;
  "x-hub-heatUnknown"?: boolean;
  "x-hub-meal"?: string;
  "x-hub-mediumTempC"?: number;
  "x-hub-noInput"?: Array<Gap>;
  "x-hub-plan"?: Array<PlanStep>;
  "x-hub-question"?: Question;
  "x-hub-reason"?: string;
  "x-hub-recipe"?: string;
  "x-hub-recipeHash"?: string;
  "x-hub-remedy"?: string;
  "x-hub-servings"?: number;
  "x-hub-simulated"?: boolean;
  "x-hub-unsaved"?: boolean;
  "x-hub-unverifiedCatalog"?: boolean;
  "x-hub-warnings"?: Array<PlanWarning>;
  "x-hub-washes"?: Array<Wash>;
  [extension: `x-${string}`]: unknown;
}

export type FailureAction = "retry" | "extend" | "ask_human" | "handoff_human" | "skip_optional" | "abort_safe";

export interface FailureMode {
  detect?: Array<Condition>;
  incident: string;
  likelihood?: "low" | "medium" | "high";
  playbook?: string;
  prevent?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export type Fallback = "estimate" | "time" | "human" | "refuse";

export interface Food {
  grams?: number;
  lot: string;
}

export interface FoodState {
  checks?: Array<Condition>;
  /** an object whose every key is a language tag such as en or ar-EG */
  description?: LangMap;
  of?: string;
  reference?: Array<string>;
  state?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Formula {
  base?: string;
  perServing?: Portion;
  ratios?: Array<Ratio>;
  [extension: `x-${string}`]: unknown;
}

export interface Gap {
  input: string;
  limits: Array<string>;
}

export type HarmLevel = "info" | "low" | "medium" | "high" | "critical";

export interface Hazard {
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  id: string;
  limits?: Record<string, unknown>;
  mitigation?: Array<string>;
  severity: HarmLevel;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  type: string;
  [extension: `x-${string}`]: unknown;
}

export interface HeatSource {
  /** a lower-case id that starts with cw. or x-VENDOR. */
  class: string;
  closedLoopTemp?: boolean;
  id: string;
  maxTempC?: number;
  modes?: Array<string>;
  powerW?: number;
  remoteStartAllowed?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface HumanNeeded {
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  byWhen?: Timestamp;
  why?: string;
}

export interface Identity {
  /** an object whose every key is a language tag such as en or ar-EG */
  culturalNotes?: LangMap;
  essential?: Array<string>;
  family?: Array<string>;
  flexible?: Array<string>;
  neverAdd?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export interface Image {
  height?: number;
  node?: string;
  role?: "banner" | "thumb" | "step" | "reference_done";
  url: string;
  width?: number;
  [extension: `x-${string}`]: unknown;
}

export type Impairment = "minor" | "moderate" | "severe" | "blocking";

export interface Ingredient {
  allergens?: Array<string>;
  certifications?: Array<CertificationRef>;
  /** an object whose every key is a language tag such as en or ar-EG */
  display?: LangMap;
  economy?: Economy;
  gtin?: Array<string>;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  ingredientId: string;
  legacyId?: string;
  optional?: boolean;
  prep?: Prep;
  qty: Quantity;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  ref: string;
  scaling?: Scaling;
  startTemp?: StartTemp;
  substitutions?: Array<Substitution>;
  toTaste?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface Interfaces {
  a2a?: string;
  cookwalaHttp?: string;
  homeAssistant?: string;
  matter?: Matter;
  mcp?: string;
  mqtt?: MQTT;
  ros2?: ROS2;
  vendorCloud?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Intervention {
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  at?: Timestamp;
  kind: InterventionKind;
  minutes?: number;
}

export type InterventionKind = "confirm" | "assist" | "take_over" | "stop" | "refill" | "other";

export interface Inventory {
  method?: Array<"camera" | "weight" | "rfid" | "barcode" | "receipt" | "manual">;
  tracks?: Array<"presence" | "quantity" | "expiry" | "temperature" | "door_state">;
  [extension: `x-${string}`]: unknown;
}

export type LangMap = Record<string, string>;

export interface Layers {
  r1?: boolean;
  r2?: boolean;
  r3?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface Legacy {
  dataUrl?: string;
  pageUrl?: string;
  schemaOrg?: string;
  [extension: `x-${string}`]: unknown;
}

export type Level = "V0" | "V1" | "V2" | "V3";

export interface Limit {
  action: LimitAction;
  appliesTo?: AppliesTo;
  /** a duration such as PT90S, PT1H30M or P2D */
  holdFor?: string;
  /** an id of lower-case letters, digits and . _ - */
  id: string;
  kind: LimitKind;
  max?: number;
  message?: string;
  min?: number;
  source: string;
  unit?: "degC" | "kPa" | "s" | "min" | "h";
}

export type LimitAction = "refuse_start" | "cut_heat" | "stop_motion" | "stop_all" | "ask_human" | "alert";

export type LimitKind = "max_temp" | "min_core_temp" | "time_temp" | "allergen_block" | "unattended" | "pressure" | "smoke_or_fire" | "stop" | "untrusted_input";

export interface Location {
  kitchenId?: string;
  mobile?: boolean;
  zone?: string;
  [extension: `x-${string}`]: unknown;
}

export interface LogDevice {
  /** sha256: and 64 hexadecimal digits in lower case */
  capabilitiesHash?: string;
  firmware?: string;
  model: string;
  safetyLimits?: string;
  vendor: string;
}

export interface LogStep {
  deviation?: Deviation;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  endedAt?: Timestamp;
  envelopeOk: boolean;
  node: string;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  op: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  startedAt?: Timestamp;
  summary?: Array<SensorSummary>;
  verifiedBy: VerifiedBy;
}

export interface MQTT {
  topicPrefix?: string;
  [extension: `x-${string}`]: unknown;
}

export interface MakeAhead {
  /** a duration such as PT90S, PT1H30M or P2D */
  maxAdvance?: string;
  storage?: string;
  until?: string;
  [extension: `x-${string}`]: unknown;
}

export interface MandateDecision {
  allowed: boolean;
  needsConfirmation: boolean;
  reasons: Array<string>;
}

export interface Manipulation {
  arms?: number;
  canOpen?: Array<"fridge" | "oven" | "drawer" | "cupboard" | "jar" | "can" | "packet">;
  payloadKg?: number;
  reachMm?: number;
  toolChanger?: boolean;
  [extension: `x-${string}`]: unknown;
}

export interface Matter {
  endpoints?: Array<MatterEndpoint>;
  nodeId?: string;
  [extension: `x-${string}`]: unknown;
}

export interface MatterEndpoint {
  deviceType?: string;
  endpoint?: number;
  [extension: `x-${string}`]: unknown;
}

export interface Measure {
  max?: number;
  min?: number;
  sensor: string;
  station: string;
  target?: string;
  unit?: Unit;
}

export interface Measurement {
  unit?: "degC" | "degF" | "kPa" | "g";
  value: number;
}

export interface Meta {
  catalog?: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  createdAt?: Timestamp;
  derivedFrom?: Array<string>;
  extensions?: Array<string>;
  owner?: string;
  sensitive?: boolean;
  sharedWith?: Array<string>;
  tags?: Array<string>;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  updatedAt?: Timestamp;
  visibility?: "public" | "unlisted" | "shared" | "private" | "local_only";
  [extension: `x-${string}`]: unknown;
}

export interface MinLevels {
  presence_required?: "V1" | "V2" | "V3";
  unattended?: "V2" | "V3";
  [extension: `x-${string}`]: unknown;
}

export interface MiseEnPlace {
  advanceTasks?: Array<AdvanceTask>;
  clearFirst?: Array<string>;
  /** a duration such as PT90S, PT1H30M or P2D */
  estimatedPrepTime?: string;
  stageIngredients?: boolean;
  surfaces?: Array<Surface>;
  tools?: Array<RecipeTool>;
  [extension: `x-${string}`]: unknown;
}

export interface Money {
  /** an amount in quotes with up to six decimals, such as "12.50" */
  amount: string;
  /** a currency code of three capitals, such as EUR */
  currency: string;
  [extension: `x-${string}`]: unknown;
}

export interface Notify {
  channels?: Array<"screen" | "speaker" | "push" | "sms" | "email" | "matter" | "webhook" | "light" | "haptic">;
  [extension: `x-${string}`]: unknown;
}

export interface Nutrients {
  carbs?: number;
  fat?: number;
  fiber?: number;
  kcal?: number;
  protein?: number;
  sodiumMg?: number;
  sugar?: number;
  [extension: `x-${string}`]: unknown;
}

export interface Nutrition {
  basis?: string;
  perServing?: Nutrients;
  [extension: `x-${string}`]: unknown;
}

export interface Op {
  ingredientClasses?: Array<string>;
  maxMassG?: number;
  needsHumanFor?: Array<string>;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  op: string;
  params?: Record<string, unknown>;
  reliability?: number;
  skill?: string;
  [extension: `x-${string}`]: unknown;
}

export type Outcome = "served" | "partial" | "aborted_safe" | "refused" | "failed";

export interface Packable {
  lunchbox?: boolean;
  notes?: string;
  /** a duration such as PT90S, PT1H30M or P2D */
  travelMax?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Pause {
  /** a duration such as PT90S, PT1H30M or P2D */
  maxPause?: string;
  onExceeded?: PauseAction;
  pausable?: boolean;
  resumeCheck?: Array<FoodState>;
  safeState?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export type PauseAction = "resume_with_extension" | "reheat_then_resume" | "restart_node" | "salvage" | "discard";

export interface Plan {
  noInput?: Array<Gap>;
  plan: Array<PlanStep>;
  refusal?: Refusal;
  remedy?: string;
  state: State;
  warnings?: Array<PlanWarning>;
  washes?: Array<Wash>;
}

export interface PlanStep {
  by: string;
  node: string;
  op: string;
  rung?: string;
  verifiedBy: VerifiedBy;
}

export interface PlanWarning {
  incident?: string;
  message: string;
  node?: string;
}

export interface Portion {
  baseG?: number;
  cookedG?: number;
  [extension: `x-${string}`]: unknown;
}

export interface Portioning {
  divisible?: boolean;
  perPersonMax?: number;
  perPersonMin?: number;
  unit?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Prep {
  op?: string;
  remove?: Array<string>;
  shape?: "whole" | "halve" | "quarter" | "slice" | "dice" | "brunoise" | "julienne" | "chop" | "chop_fine" | "mince" | "grate" | "crush" | "puree" | "cube" | "strip" | "wedge" | "ring" | "peel_only" | "zest" | "juice";
  size?: Quantity;
  soak?: Soak;
  [extension: `x-${string}`]: unknown;
}

export interface Privacy {
  personalData: "none";
  timePrecision?: "minute" | "hour" | "day";
}

export interface Process {
  /** a duration such as PT90S, PT1H30M or P2D */
  activeTime?: string;
  /** an array or "implicit-from-inputs" */
  edges?: "implicit-from-inputs" | Array<Edge>;
  makeAhead?: Array<MakeAhead>;
  nodes: Array<RecipeNode>;
  parallelGroups?: Array<Array<string>>;
  /** a duration such as PT90S, PT1H30M or P2D */
  totalTime?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Quantity {
  densityGPerMl?: number;
  massPerPiece?: Quantity;
  pieces?: number;
  tolerance?: number;
  toleranceAbs?: number;
  unit: Unit;
  value: number;
  [extension: `x-${string}`]: unknown;
}

export interface Question {
  foods?: Array<Food>;
  kind: "do_step" | "check_food" | "clear_fault" | "keep_food" | "load_food" | "finish_step" | "confirm" | "go_on";
  lid?: string;
  measures?: Array<Measure>;
  notEnough?: boolean;
  steps?: Array<string>;
}

export interface ROS2 {
  actionServer?: string;
  namespace?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Range {
  max?: number;
  min?: number;
  unit?: Unit;
  [extension: `x-${string}`]: unknown;
}

export interface Rating {
  comment?: string;
  score?: number;
}

export interface Ratio {
  max?: number;
  min?: number;
  ratio: number;
  ref: string;
  role?: string;
  scaling?: "linear" | "sublinear" | "fixed" | "to_taste";
  [extension: `x-${string}`]: unknown;
}

export interface Reading {
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  at?: Timestamp;
  estimated?: boolean;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  sensor: string;
  unit: Unit;
  value: number;
}

export interface Recipe {
  "$schema"?: string;
  "@context"?: unknown;
  acceptance?: Array<FoodState>;
  /** an object whose every key is a vendor's name such as x-acme */
  bindings?: Record<string, unknown>;
  /** a version such as 0.2.0 */
  cookwala: string;
  cost?: Cost;
  dish: Dish;
  equipment: Array<Equipment>;
  formula?: Formula;
  /** sha256: and 64 hexadecimal digits in lower case */
  hash?: string;
  /** an id of 2 to 64 lower-case letters, digits and hyphens, such as lentil-stew */
  id: string;
  identity?: Identity;
  ingredients: Array<Ingredient>;
  layers?: Layers;
  legacy?: Legacy;
  license: string;
  meta?: Meta;
  nutrition?: Nutrition;
  prep?: MiseEnPlace;
  process: Process;
  requires?: Requirements;
  revision: number;
  safety: RecipeSafety;
  sensory?: Array<SensoryTarget>;
  service?: Service;
  signature?: Signature;
  source?: Source;
  storage?: Storage;
  /** an object whose every key is a language tag such as en or ar-EG */
  text: Record<string, RecipeText>;
  textSidecars?: TextSidecars;
  /** a date such as 2026-10-04 */
  updated?: string;
  verification: Verification;
  yield: Yield;
  [extension: `x-${string}`]: unknown;
}

export interface RecipeNode {
  affordances?: Affordances;
  alternatives?: Array<Alternative>;
  assignment?: Assignment;
  attention?: Attention;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  ccp?: string;
  energy?: EnergyEstimate;
  equipment?: Array<string>;
  failureModes?: Array<FailureMode>;
  hazards?: Array<string>;
  humanOptional?: boolean;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  id: string;
  inputs?: Array<string>;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  into?: string;
  /** an object whose every key is a language tag such as en or ar-EG */
  notes?: LangMap;
  onFail?: FailureAction;
  onTimeout?: FailureAction;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  op: string;
  optional?: boolean;
  /** a name of up to 64 letters, digits, _ and - that starts with a letter */
  output?: string;
  params?: Record<string, unknown>;
  pause?: Pause;
  post?: Array<FoodState>;
  pre?: Array<FoodState>;
  retry?: Retry;
  skill?: string;
  sourceSteps?: Array<number>;
  space?: Space;
  timing?: Timing;
  until?: ConditionTree;
  variants?: Array<Variant>;
  [extension: `x-${string}`]: unknown;
}

export interface RecipeSafety {
  abort: Abort;
  allergens: AllergenLists;
  ccps?: Array<CCP>;
  dietary?: Array<DietaryClaim>;
  environment?: Environment;
  hazards: Array<Hazard>;
  supervision: Supervision;
  [extension: `x-${string}`]: unknown;
}

export interface RecipeText {
  culturalNotes?: string;
  intro?: string;
  legacySteps?: Array<string>;
  steps?: Record<string, string>;
  tips?: Array<string>;
  title?: string;
  [extension: `x-${string}`]: unknown;
}

export interface RecipeTool {
  clean?: boolean;
  dry?: boolean;
  ref?: string;
  stageAt?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Refusal {
  detail?: string;
  node?: string;
  reason: RefusalReason;
}

export type RefusalReason = "unsupported_version" | "recipe_hash_mismatch" | "recipe_recalled" | "missing_equipment" | "missing_capability" | "missing_sensor_no_fallback" | "envelope_out_of_range" | "safety_limit" | "allergen_block" | "not_authorized" | "mandate_scope" | "needs_human_present" | "busy";

export interface Reheat {
  method?: string;
  minCoreC?: number;
  [extension: `x-${string}`]: unknown;
}

export interface Requirements {
  equipment?: Array<string>;
  maxTempC?: number;
  minHumanSkill?: "none" | "basic" | "intermediate" | "advanced";
  ops?: Array<string>;
  sensors?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export interface Retry {
  /** a duration such as PT90S, PT1H30M or P2D */
  extendBy?: string;
  max?: number;
  [extension: `x-${string}`]: unknown;
}

export interface SafetyEvent {
  action: LimitAction;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  at: Timestamp;
  limit: string;
  node?: string;
}

export interface SafetyLimits {
  /** a version of Core 0.2, such as 0.2.0 */
  core: string;
  disclaimer: string;
  id: string;
  kind: "SafetyLimits";
  limits: Array<Limit>;
  reviewedBy?: Array<string>;
  status?: "draft" | "reviewed" | "adopted";
  /** a version such as 0.2.0 */
  version: string;
  [extension: `x-${string}`]: unknown;
}

export type Scaling = "linear" | "sublinear" | "fixed";

export type Scope = "plan_meals" | "search_recipes" | "start_cooking" | "stop_cooking" | "order_groceries" | "accept_deliveries" | "offer_surplus" | "claim_surplus" | "share_data" | "change_settings";

export interface Sensor {
  accuracy?: number;
  calibration?: Calibration;
  rateHz?: number;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  sensor: string;
  state?: SensorState;
  unit?: Unit;
  visionCues?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export type SensorState = "ok" | "degraded" | "fault" | "unknown";

export interface SensorSummary {
  end?: number;
  estimated?: boolean;
  max?: number;
  min?: number;
  /** a lower-case id that starts with cw. or x-VENDOR. */
  sensor: string;
  unit: Unit;
}

export interface SensoryTarget {
  aroma?: string;
  color?: string;
  /** an object whose every key is a language tag such as en or ar-EG */
  description?: LangMap;
  references?: Array<string>;
  servingTempC?: Range;
  sound?: string;
  stage?: string;
  taste?: Taste;
  texture?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Service {
  accompaniments?: Array<Accompaniment>;
  eatingStyle?: Array<"utensils" | "by_hand" | "bread_scoop" | "chopsticks" | "shared_platter" | "individual">;
  /** a duration such as PT90S, PT1H30M or P2D */
  maxHoldBeforeServe?: string;
  packable?: Packable;
  /** an object whose every key is a language tag such as en or ar-EG */
  plating?: LangMap;
  portioning?: Portioning;
  servingTempC?: Range;
  tableware?: Array<string>;
  vessel?: Array<string>;
  [extension: `x-${string}`]: unknown;
}

export interface Signature {
  alg: Algorithm;
  kid: string;
  /** base64url text without padding */
  sig: string;
  /** a date and time with seconds and an offset, such as 2026-10-04T10:00:00Z */
  signedAt: Timestamp;
  [extension: `x-${string}`]: unknown;
}

export interface Soak {
  /** a duration such as PT90S, PT1H30M or P2D */
  duration?: string;
  liquid?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Source {
  citation?: string;
  collection?: string;
  name: string;
  url: string;
  [extension: `x-${string}`]: unknown;
}

export interface Space {
  areaCm2?: number;
  keepClearOfChildren?: boolean;
  zone?: string;
  [extension: `x-${string}`]: unknown;
}

export type StartTemp = "frozen" | "fridge" | "room" | "warm" | "hot";

export type State = "accepted" | "refused" | "preparing" | "running" | "paused" | "needs_human" | "stopping" | "stopped" | "completed" | "failed";

export interface StopRequest {
  /** a version of Core 0.2, such as 0.2.0 */
  core: string;
  /** an id of 3 to 128 letters, digits and . _ : - that starts with a letter or digit */
  execution: string;
  kind: "StopRequest";
  reason?: string;
  requestedBy: string;
}

export interface Storage {
  coolingRequired?: boolean;
  freezerDays?: number;
  fridgeDays?: number;
  reheat?: Reheat;
  [extension: `x-${string}`]: unknown;
}

export interface Substitution {
  /** a lower-case id that starts with cw. or x-VENDOR. */
  ingredientId: string;
  note?: string;
  qty: Quantity;
  [extension: `x-${string}`]: unknown;
}

export interface Supervision {
  default: SupervisionLevel;
  reasons?: Record<string, string>;
  [extension: `x-${string}`]: unknown;
}

export type SupervisionLevel = "unattended_ok" | "presence_required" | "hands_on_required";

export interface Surface {
  clearAreaCm2?: number;
  sanitized?: boolean;
  zone?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Taste {
  bitter?: number;
  heat?: number;
  salt?: number;
  sour?: number;
  sweet?: number;
  umami?: number;
  [extension: `x-${string}`]: unknown;
}

export interface TextSidecars {
  languages?: Array<string>;
  url?: string;
  [extension: `x-${string}`]: unknown;
}

export type Timestamp = string;

export interface Timing {
  canPause?: boolean;
  /** a duration such as PT90S, PT1H30M or P2D */
  nextWithin?: string;
  notBefore?: string;
  /** a duration such as PT90S, PT1H30M or P2D */
  startAfter?: string;
  [extension: `x-${string}`]: unknown;
}

export type Unit = "g" | "kg" | "mg" | "ml" | "l" | "tsp" | "tbsp" | "cup" | "pinch" | "dash" | "pcs" | "degC" | "W" | "kW" | "mm" | "cm" | "rpm" | "Pa" | "kPa" | "pct" | "s";

export interface Variant {
  id: string;
  /** an object whose every key is a language tag such as en or ar-EG */
  label?: LangMap;
  /** a duration such as PT90S, PT1H30M or P2D */
  maxTime?: string;
  params?: Record<string, unknown>;
  until?: Condition;
  [extension: `x-${string}`]: unknown;
}

export interface Verification {
  evidence?: Evidence;
  generatedBy?: string;
  level: Level;
  notes?: string;
  reviewedBy?: string;
  [extension: `x-${string}`]: unknown;
}

export type VerifiedBy = "sensor" | "model" | "time" | "human";

export interface Vessel {
  capacityMl?: number;
  class?: string;
  count?: number;
  diameterMm?: number;
  material?: string;
  [extension: `x-${string}`]: unknown;
}

export interface Wash {
  before: string;
  by: string;
  node: string;
  of: Array<string>;
  tools: Array<DeviceTool>;
}

export interface Yield {
  scaling?: YieldScaling;
  servings: number;
  totalMass?: Quantity;
  [extension: `x-${string}`]: unknown;
}

export interface YieldScaling {
  maxScale?: number;
  minScale?: number;
  note?: string;
  timeExponent?: number;
  [extension: `x-${string}`]: unknown;
}
