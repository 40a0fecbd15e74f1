# Code generated from the Go types by internal/sdktypes. DO NOT EDIT.
"""The documents of the API. At run time each is a plain dict."""

from typing import Any, Final, Literal, TypedDict, Union

CORE_VERSION: Final = "0.2.0"

# A run in one of these states is over.
FINAL_STATES: Final = ("refused", "stopped", "completed", "failed")

Abilities = TypedDict("Abilities", {
    "dispensers": list["Dispenser"],
    "heat": list["HeatSource"],
    "inventory": "Inventory",
    "languages": list[str],
    "manipulation": "Manipulation",
    "notify": "Notify",
    "ops": list["Op"],
    "sensors": list["Sensor"],
    "vessels": list["Vessel"],
}, total=False)

_AbortRequired = TypedDict("_AbortRequired", {
    "steps": list[Literal["heat_off", "lid_on", "vent_on", "move_pan_to_cool_zone_if_capable", "retract_arm", "stop_motion", "unlock_doors", "alert_user", "alert_emergency_contact", "call_emergency_services_if_fire"]],
})

_AbortOptional = TypedDict("_AbortOptional", {
    "neverLeave": list[str],
}, total=False)

class Abort(_AbortRequired, _AbortOptional): ...

Accompaniment = TypedDict("Accompaniment", {
    "item": str,
    "optional": bool,
    "recipeId": str,
}, total=False)

_ActorRequired = TypedDict("_ActorRequired", {
    "id": str,
    "kind": Literal["human", "robot", "appliance", "agent", "hub", "service", "sensor"],
})

_ActorOptional = TypedDict("_ActorOptional", {
    "model": str,
    "name": str,
    "vendor": str,
}, total=False)

class Actor(_ActorRequired, _ActorOptional): ...

AdvanceTask = TypedDict("AdvanceTask", {
    "lead": str,
    "node": "RecipeNode",
    "task": str,
}, total=False)

Affordances = TypedDict("Affordances", {
    "forceN": "Range",
    "grasp": list[str],
    "hygiene": list[str],
    "liftKg": float,
    "precisionMm": float,
    "tools": list[str],
    "twoHanded": bool,
}, total=False)

AgentInfo = TypedDict("AgentInfo", {
    "model": str,
    "vendor": str,
    "version": str,
}, total=False)

_AgentMandateRequired = TypedDict("_AgentMandateRequired", {
    "agent": str,
    "expires": "Timestamp",
    "principal": str,
    "scopes": list["Scope"],
})

_AgentMandateOptional = TypedDict("_AgentMandateOptional", {
    "agentInfo": "AgentInfo",
    "allowedProviders": list[str],
    "confirmBefore": list[Literal["any_payment", "payment_over_cap", "irreversible", "safety_override", "new_provider", "sharing_data", "diet_or_allergen_change"]],
    "perOrderCap": "Money",
    "signature": "Signature",
    "spendCap": "Money",
}, total=False)

class AgentMandate(_AgentMandateRequired, _AgentMandateOptional): ...

_AlertRequired = TypedDict("_AlertRequired", {
    "action": "LimitAction",
    "at": "Timestamp",
    "detail": str,
    "limit": str,
})

_AlertOptional = TypedDict("_AlertOptional", {
    "asked": bool,
    "node": str,
}, total=False)

class Alert(_AlertRequired, _AlertOptional): ...

Algorithm = Literal["EdDSA", "ES256"]

AllergenLists = TypedDict("AllergenLists", {
    "eu14": list[Literal["cereals_gluten", "crustaceans", "eggs", "fish", "peanuts", "soybeans", "milk", "nuts", "celery", "mustard", "sesame", "sulphites", "lupin", "molluscs"]],
    "mayContain": list[str],
    "us9": list[Literal["milk", "eggs", "fish", "crustacean_shellfish", "tree_nuts", "peanuts", "wheat", "soybeans", "sesame"]],
}, total=False)

_AlternativeRequired = TypedDict("_AlternativeRequired", {
    "id": str,
    "op": str,
})

_AlternativeOptional = TypedDict("_AlternativeOptional", {
    "energy": "EnergyEstimate",
    "equipment": list[str],
    "label": "LangMap",
    "params": dict[str, Any],
    "quality": Literal["better", "same", "minor_loss", "noticeable_loss"],
    "timeFactor": float,
    "until": "ConditionTree",
    "when": list[str],
}, total=False)

class Alternative(_AlternativeRequired, _AlternativeOptional): ...

AppliesTo = TypedDict("AppliesTo", {
    "foodClass": str,
    "medium": str,
    "ops": list[str],
}, total=False)

Assignment = TypedDict("Assignment", {
    "allowed": list[Literal["human", "robot", "appliance", "any"]],
    "preferred": Literal["human", "robot", "appliance"],
    "reason": str,
}, total=False)

Attention = Literal["none", "periodic", "monitor", "continuous"]

_CCPRequired = TypedDict("_CCPRequired", {
    "corrective": str,
    "criticalLimit": Union[str, dict[str, Any]],
    "hazard": str,
    "id": str,
    "monitoring": list[str],
    "node": str,
})

_CCPOptional = TypedDict("_CCPOptional", {
    "limit": "Condition",
    "record": bool,
}, total=False)

class CCP(_CCPRequired, _CCPOptional): ...

Calibration = TypedDict("Calibration", {
    "by": str,
    "certificate": str,
    "lastAt": "Timestamp",
    "method": str,
    "validUntil": "Timestamp",
}, total=False)

_CapabilitiesRequired = TypedDict("_CapabilitiesRequired", {
    "actor": "Actor",
    "capabilities": "Abilities",
    "cookwala": str,
    "interfaces": "Interfaces",
    "roles": list[Literal["executor", "appliance", "sensor", "inventory", "orderer", "notifier", "safety_monitor", "planner", "hub", "display", "voice"]],
    "safety": "DeviceSafety",
})

_CapabilitiesOptional = TypedDict("_CapabilitiesOptional", {
    "currentLimitations": list["Degradation"],
    "firmware": str,
    "location": "Location",
    "meta": "Meta",
    "signature": "Signature",
}, total=False)

class Capabilities(_CapabilitiesRequired, _CapabilitiesOptional): ...

_CertificationRequired = TypedDict("_CertificationRequired", {
    "standard": str,
})

_CertificationOptional = TypedDict("_CertificationOptional", {
    "body": str,
    "certificate": str,
    "selfDeclared": bool,
}, total=False)

class Certification(_CertificationRequired, _CertificationOptional): ...

_CertificationRefRequired = TypedDict("_CertificationRefRequired", {
    "authority": str,
    "hash": str,
    "id": str,
    "scheme": str,
})

_CertificationRefOptional = TypedDict("_CertificationRefOptional", {
    "url": str,
    "validUntil": "Timestamp",
}, total=False)

class CertificationRef(_CertificationRefRequired, _CertificationRefOptional): ...

_CloudEventRequired = TypedDict("_CloudEventRequired", {
    "data": dict[str, Any],
    "datacontenttype": Literal["application/json"],
    "id": str,
    "source": str,
    "specversion": Literal["1.0"],
    "time": "Timestamp",
    "type": str,
})

_CloudEventOptional = TypedDict("_CloudEventOptional", {
    "cookwalalatency": str,
    "cookwalapriority": str,
    "cookwalaseq": int,
    "subject": str,
}, total=False)

class CloudEvent(_CloudEventRequired, _CloudEventOptional): ...

Condition = Union["ConditionTree", "ConditionCheck"]

ConditionCheck = TypedDict("ConditionCheck", {
    "between": list[Union[float, str]],
    "confidence": float,
    "eq": Any,
    "gte": Union[float, str],
    "holdFor": str,
    "humanConfirm": bool,
    "lte": Union[float, str],
    "optional": bool,
    "sensor": str,
    "target": str,
    "unit": "Unit",
    "vision": str,
}, total=False)

ConditionTree = TypedDict("ConditionTree", {
    "all": list["Condition"],
    "any": list["Condition"],
    "maxTime": str,
    "minTime": str,
    "nominalTime": str,
    "not": "Condition",
    "onSensorMissing": "Fallback",
}, total=False)

_ConsentRequired = TypedDict("_ConsentRequired", {
    "dataset": Literal["none", "research_only", "open"],
})

_ConsentOptional = TypedDict("_ConsentOptional", {
    "grantedAt": "Timestamp",
    "grantedBy": str,
    "withdrawable": Literal[True],
}, total=False)

class Consent(_ConsentRequired, _ConsentOptional): ...

Constraints = TypedDict("Constraints", {
    "capacityMl": "Range",
    "diameterMm": "Range",
    "inductionCompatible": bool,
    "lid": bool,
    "material": list[str],
    "maxTempC": float,
    "ovenSafe": bool,
    "powerW": "Range",
}, total=False)

Cost = TypedDict("Cost", {
    "buckets": dict[str, float],
    "currency": str,
    "priceYear": int,
    "region": str,
    "total": float,
}, total=False)

CurrentStep = TypedDict("CurrentStep", {
    "node": str,
    "op": str,
    "progress": float,
    "readings": list["Reading"],
    "startedAt": "Timestamp",
    "verifiedBy": "VerifiedBy",
}, total=False)

_DegradationRequired = TypedDict("_DegradationRequired", {
    "area": Literal["vision", "low_light", "glare", "depth_sensing", "touch_force", "gripper", "arm_reach", "mobility", "temperature_sensing", "smell_sensing", "audio", "speech", "compute", "network", "battery", "calibration", "tool_missing", "appliance_fault", "space_constraint", "human_unavailable", "custom"],
    "id": str,
    "severity": "Impairment",
})

_DegradationOptional = TypedDict("_DegradationOptional", {
    "affects": list[str],
    "detail": str,
    "expectedUntil": "Timestamp",
    "measured": dict[str, Any],
    "since": "Timestamp",
    "subject": str,
}, total=False)

class Degradation(_DegradationRequired, _DegradationOptional): ...

_DeviationRequired = TypedDict("_DeviationRequired", {
    "kind": "DeviationKind",
})

_DeviationOptional = TypedDict("_DeviationOptional", {
    "detail": str,
}, total=False)

class Deviation(_DeviationRequired, _DeviationOptional): ...

DeviationKind = Literal["substitution", "extended_time", "shortened_time", "temperature_excursion", "skipped_optional", "human_took_over", "other"]

_DeviceSafetyRequired = TypedDict("_DeviceSafetyRequired", {
    "certifications": list["Certification"],
    "emergencyStop": Literal["physical", "remote", "both", "none"],
    "presenceDetection": bool,
})

_DeviceSafetyOptional = TypedDict("_DeviceSafetyOptional", {
    "minVerificationLevel": "MinLevels",
    "policyPacks": list[str],
    "unattendedOps": list[str],
}, total=False)

class DeviceSafety(_DeviceSafetyRequired, _DeviceSafetyOptional): ...

_DeviceToolRequired = TypedDict("_DeviceToolRequired", {
    "class": str,
})

_DeviceToolOptional = TypedDict("_DeviceToolOptional", {
    "id": str,
}, total=False)

class DeviceTool(_DeviceToolRequired, _DeviceToolOptional): ...

_DietaryClaimRequired = TypedDict("_DietaryClaimRequired", {
    "basis": Literal["ingredients", "certified"],
    "claim": Literal["halal", "kosher", "vegetarian", "vegan", "gluten_free", "dairy_free", "lactose_free", "nut_free", "low_sodium", "diabetic_friendly", "pregnancy_safe", "infant_safe"],
})

_DietaryClaimOptional = TypedDict("_DietaryClaimOptional", {
    "certificate": str,
    "certifications": list["CertificationRef"],
    "note": str,
    "ruleset": str,
}, total=False)

class DietaryClaim(_DietaryClaimRequired, _DietaryClaimOptional): ...

_DishRequired = TypedDict("_DishRequired", {
    "names": "LangMap",
})

_DishOptional = TypedDict("_DishOptional", {
    "course": Literal["breakfast", "starter", "soup", "salad", "main", "side", "bread", "dessert", "snack", "drink", "sauce", "condiment", "baby", "other"],
    "cuisine": list[str],
    "difficulty": Literal["easy", "medium", "hard"],
    "images": list["Image"],
    "localName": str,
    "tags": list[str],
    "wikidata": str,
}, total=False)

class Dish(_DishRequired, _DishOptional): ...

Dispenser = TypedDict("Dispenser", {
    "accuracyG": float,
    "capacityG": float,
    "kind": Literal["solid", "liquid", "spice", "oil", "water"],
    "slot": str,
}, total=False)

Economy = TypedDict("Economy", {
    "bulkWith": list[str],
    "costClass": Literal["cheap", "moderate", "expensive"],
    "minRatio": float,
    "stretchable": bool,
}, total=False)

_EdgeRequired = TypedDict("_EdgeRequired", {
    "from": str,
    "to": str,
})

_EdgeOptional = TypedDict("_EdgeOptional", {
    "lag": str,
    "type": "EdgeType",
}, total=False)

class Edge(_EdgeRequired, _EdgeOptional): ...

EdgeType = Literal["finish_to_start", "start_to_start", "finish_to_finish"]

EnergyEstimate = TypedDict("EnergyEstimate", {
    "basis": str,
    "co2eKg": float,
    "gasMJ": float,
    "kWh": float,
    "peakW": float,
    "robotWh": float,
    "source": Literal["electric_induction", "electric_resistive", "natural_gas", "propane", "charcoal", "wood", "solar_cooker", "battery", "any"],
    "waterL": float,
}, total=False)

Environment = TypedDict("Environment", {
    "childrenPetsKeepAway": bool,
    "openFlame": bool,
    "smokeExpected": bool,
    "ventilation": Literal["none", "recommended", "required"],
}, total=False)

_EquipmentRequired = TypedDict("_EquipmentRequired", {
    "class": str,
    "ref": str,
})

_EquipmentOptional = TypedDict("_EquipmentOptional", {
    "constraints": "Constraints",
    "optional": bool,
}, total=False)

class Equipment(_EquipmentRequired, _EquipmentOptional): ...

Evidence = TypedDict("Evidence", {
    "deviceClasses": list[str],
    "fieldReports": int,
    "humanReviews": int,
    "incidents": int,
    "simulatorRuns": int,
}, total=False)

_ExecuteRequestRequired = TypedDict("_ExecuteRequestRequired", {
    "core": str,
    "id": str,
    "idempotencyKey": str,
    "kind": Literal["ExecuteRequest"],
    "recipe": str,
    "recipeHash": str,
    "requestedBy": str,
})

_ExecuteRequestOptional = TypedDict("_ExecuteRequestOptional", {
    "allergenBlocks": list[str],
    "mandate": "AgentMandate",
    "operatingMode": str,
    "serveBy": "Timestamp",
    "servings": float,
}, total=False)

class ExecuteRequest(_ExecuteRequestRequired, _ExecuteRequestOptional): ...

_ExecutionLogRequired = TypedDict("_ExecutionLogRequired", {
    "consent": "Consent",
    "core": str,
    "device": "LogDevice",
    "id": str,
    "kind": Literal["ExecutionLog"],
    "outcome": "Outcome",
    "privacy": "Privacy",
    "recipe": str,
    "recipeHash": str,
    "startedAt": "Timestamp",
    "steps": list["LogStep"],
})

_ExecutionLogOptional = TypedDict("_ExecutionLogOptional", {
    "endedAt": "Timestamp",
    "energyKwh": float,
    "humanInterventions": list["Intervention"],
    "rating": "Rating",
    "safetyEvents": list["SafetyEvent"],
    "servings": float,
    "signature": "Signature",
    "wasteG": float,
}, total=False)

class ExecutionLog(_ExecutionLogRequired, _ExecutionLogOptional): ...

_ExecutionStatusRequired = TypedDict("_ExecutionStatusRequired", {
    "core": str,
    "id": str,
    "kind": Literal["ExecutionStatus"],
    "request": str,
    "seq": int,
    "state": "State",
    "updatedAt": "Timestamp",
})

_ExecutionStatusOptional = TypedDict("_ExecutionStatusOptional", {
    "eta": "Timestamp",
    "humanNeeded": "HumanNeeded",
    "refusal": "Refusal",
    "step": "CurrentStep",
    "x-hub-alerts": list["Alert"],
    "x-hub-createdAt": "Timestamp",
    "x-hub-device": str,
    "x-hub-faults": list[str],
    "x-hub-handedOverAs": str,
    "x-hub-heatUnknown": bool,
    "x-hub-meal": str,
    "x-hub-mediumTempC": float,
    "x-hub-noInput": list["Gap"],
    "x-hub-plan": list["PlanStep"],
    "x-hub-question": "Question",
    "x-hub-reason": str,
    "x-hub-recipe": str,
    "x-hub-recipeHash": str,
    "x-hub-remedy": str,
    "x-hub-servings": float,
    "x-hub-simulated": bool,
    "x-hub-unsaved": bool,
    "x-hub-unverifiedCatalog": bool,
    "x-hub-warnings": list["PlanWarning"],
    "x-hub-washes": list["Wash"],
}, total=False)

class ExecutionStatus(_ExecutionStatusRequired, _ExecutionStatusOptional): ...

FailureAction = Literal["retry", "extend", "ask_human", "handoff_human", "skip_optional", "abort_safe"]

_FailureModeRequired = TypedDict("_FailureModeRequired", {
    "incident": str,
})

_FailureModeOptional = TypedDict("_FailureModeOptional", {
    "detect": list["Condition"],
    "likelihood": Literal["low", "medium", "high"],
    "playbook": str,
    "prevent": list[str],
}, total=False)

class FailureMode(_FailureModeRequired, _FailureModeOptional): ...

Fallback = Literal["estimate", "time", "human", "refuse"]

_FoodRequired = TypedDict("_FoodRequired", {
    "lot": str,
})

_FoodOptional = TypedDict("_FoodOptional", {
    "grams": float,
}, total=False)

class Food(_FoodRequired, _FoodOptional): ...

FoodState = TypedDict("FoodState", {
    "checks": list["Condition"],
    "description": "LangMap",
    "of": str,
    "reference": list[str],
    "state": str,
}, total=False)

Formula = TypedDict("Formula", {
    "base": str,
    "perServing": "Portion",
    "ratios": list["Ratio"],
}, total=False)

Gap = TypedDict("Gap", {
    "input": str,
    "limits": list[str],
})

HarmLevel = Literal["info", "low", "medium", "high", "critical"]

_HazardRequired = TypedDict("_HazardRequired", {
    "id": str,
    "severity": "HarmLevel",
    "type": str,
})

_HazardOptional = TypedDict("_HazardOptional", {
    "limits": dict[str, Any],
    "mitigation": list[str],
}, total=False)

class Hazard(_HazardRequired, _HazardOptional): ...

_HeatSourceRequired = TypedDict("_HeatSourceRequired", {
    "class": str,
    "id": str,
})

_HeatSourceOptional = TypedDict("_HeatSourceOptional", {
    "closedLoopTemp": bool,
    "maxTempC": float,
    "modes": list[str],
    "powerW": float,
    "remoteStartAllowed": bool,
}, total=False)

class HeatSource(_HeatSourceRequired, _HeatSourceOptional): ...

HumanNeeded = TypedDict("HumanNeeded", {
    "byWhen": "Timestamp",
    "why": str,
}, total=False)

Identity = TypedDict("Identity", {
    "culturalNotes": "LangMap",
    "essential": list[str],
    "family": list[str],
    "flexible": list[str],
    "neverAdd": list[str],
}, total=False)

_ImageRequired = TypedDict("_ImageRequired", {
    "url": str,
})

_ImageOptional = TypedDict("_ImageOptional", {
    "height": int,
    "node": str,
    "role": Literal["banner", "thumb", "step", "reference_done"],
    "width": int,
}, total=False)

class Image(_ImageRequired, _ImageOptional): ...

Impairment = Literal["minor", "moderate", "severe", "blocking"]

_IngredientRequired = TypedDict("_IngredientRequired", {
    "ingredientId": str,
    "qty": "Quantity",
    "ref": str,
})

_IngredientOptional = TypedDict("_IngredientOptional", {
    "allergens": list[str],
    "certifications": list["CertificationRef"],
    "display": "LangMap",
    "economy": "Economy",
    "gtin": list[str],
    "legacyId": str,
    "optional": bool,
    "prep": "Prep",
    "scaling": "Scaling",
    "startTemp": "StartTemp",
    "substitutions": list["Substitution"],
    "toTaste": bool,
}, total=False)

class Ingredient(_IngredientRequired, _IngredientOptional): ...

Interfaces = TypedDict("Interfaces", {
    "a2a": str,
    "cookwalaHttp": str,
    "homeAssistant": str,
    "matter": "Matter",
    "mcp": str,
    "mqtt": "MQTT",
    "ros2": "ROS2",
    "vendorCloud": str,
}, total=False)

_InterventionRequired = TypedDict("_InterventionRequired", {
    "kind": "InterventionKind",
})

_InterventionOptional = TypedDict("_InterventionOptional", {
    "at": "Timestamp",
    "minutes": float,
}, total=False)

class Intervention(_InterventionRequired, _InterventionOptional): ...

InterventionKind = Literal["confirm", "assist", "take_over", "stop", "refill", "other"]

Inventory = TypedDict("Inventory", {
    "method": list[Literal["camera", "weight", "rfid", "barcode", "receipt", "manual"]],
    "tracks": list[Literal["presence", "quantity", "expiry", "temperature", "door_state"]],
}, total=False)

LangMap = dict[str, str]

Layers = TypedDict("Layers", {
    "r1": bool,
    "r2": bool,
    "r3": bool,
}, total=False)

Legacy = TypedDict("Legacy", {
    "dataUrl": str,
    "pageUrl": str,
    "schemaOrg": str,
}, total=False)

Level = Literal["V0", "V1", "V2", "V3"]

_LimitRequired = TypedDict("_LimitRequired", {
    "action": "LimitAction",
    "id": str,
    "kind": "LimitKind",
    "source": str,
})

_LimitOptional = TypedDict("_LimitOptional", {
    "appliesTo": "AppliesTo",
    "holdFor": str,
    "max": float,
    "message": str,
    "min": float,
    "unit": Literal["degC", "kPa", "s", "min", "h"],
}, total=False)

class Limit(_LimitRequired, _LimitOptional): ...

LimitAction = Literal["refuse_start", "cut_heat", "stop_motion", "stop_all", "ask_human", "alert"]

LimitKind = Literal["max_temp", "min_core_temp", "time_temp", "allergen_block", "unattended", "pressure", "smoke_or_fire", "stop", "untrusted_input"]

Location = TypedDict("Location", {
    "kitchenId": str,
    "mobile": bool,
    "zone": str,
}, total=False)

_LogDeviceRequired = TypedDict("_LogDeviceRequired", {
    "model": str,
    "vendor": str,
})

_LogDeviceOptional = TypedDict("_LogDeviceOptional", {
    "capabilitiesHash": str,
    "firmware": str,
    "safetyLimits": str,
}, total=False)

class LogDevice(_LogDeviceRequired, _LogDeviceOptional): ...

_LogStepRequired = TypedDict("_LogStepRequired", {
    "envelopeOk": bool,
    "node": str,
    "op": str,
    "verifiedBy": "VerifiedBy",
})

_LogStepOptional = TypedDict("_LogStepOptional", {
    "deviation": "Deviation",
    "endedAt": "Timestamp",
    "startedAt": "Timestamp",
    "summary": list["SensorSummary"],
}, total=False)

class LogStep(_LogStepRequired, _LogStepOptional): ...

MQTT = TypedDict("MQTT", {
    "topicPrefix": str,
}, total=False)

MakeAhead = TypedDict("MakeAhead", {
    "maxAdvance": str,
    "storage": str,
    "until": str,
}, total=False)

MandateDecision = TypedDict("MandateDecision", {
    "allowed": bool,
    "needsConfirmation": bool,
    "reasons": list[str],
})

Manipulation = TypedDict("Manipulation", {
    "arms": int,
    "canOpen": list[Literal["fridge", "oven", "drawer", "cupboard", "jar", "can", "packet"]],
    "payloadKg": float,
    "reachMm": float,
    "toolChanger": bool,
}, total=False)

Matter = TypedDict("Matter", {
    "endpoints": list["MatterEndpoint"],
    "nodeId": str,
}, total=False)

MatterEndpoint = TypedDict("MatterEndpoint", {
    "deviceType": str,
    "endpoint": int,
}, total=False)

_MeasureRequired = TypedDict("_MeasureRequired", {
    "sensor": str,
    "station": str,
})

_MeasureOptional = TypedDict("_MeasureOptional", {
    "max": float,
    "min": float,
    "target": str,
    "unit": "Unit",
}, total=False)

class Measure(_MeasureRequired, _MeasureOptional): ...

_MeasurementRequired = TypedDict("_MeasurementRequired", {
    "value": float,
})

_MeasurementOptional = TypedDict("_MeasurementOptional", {
    "unit": Literal["degC", "degF", "kPa", "g"],
}, total=False)

class Measurement(_MeasurementRequired, _MeasurementOptional): ...

Meta = TypedDict("Meta", {
    "catalog": str,
    "createdAt": "Timestamp",
    "derivedFrom": list[str],
    "extensions": list[str],
    "owner": str,
    "sensitive": bool,
    "sharedWith": list[str],
    "tags": list[str],
    "updatedAt": "Timestamp",
    "visibility": Literal["public", "unlisted", "shared", "private", "local_only"],
}, total=False)

MinLevels = TypedDict("MinLevels", {
    "presence_required": Literal["V1", "V2", "V3"],
    "unattended": Literal["V2", "V3"],
}, total=False)

MiseEnPlace = TypedDict("MiseEnPlace", {
    "advanceTasks": list["AdvanceTask"],
    "clearFirst": list[str],
    "estimatedPrepTime": str,
    "stageIngredients": bool,
    "surfaces": list["Surface"],
    "tools": list["RecipeTool"],
}, total=False)

Money = TypedDict("Money", {
    "amount": str,
    "currency": str,
})

Notify = TypedDict("Notify", {
    "channels": list[Literal["screen", "speaker", "push", "sms", "email", "matter", "webhook", "light", "haptic"]],
}, total=False)

Nutrients = TypedDict("Nutrients", {
    "carbs": float,
    "fat": float,
    "fiber": float,
    "kcal": float,
    "protein": float,
    "sodiumMg": float,
    "sugar": float,
}, total=False)

Nutrition = TypedDict("Nutrition", {
    "basis": str,
    "perServing": "Nutrients",
}, total=False)

_OpRequired = TypedDict("_OpRequired", {
    "op": str,
})

_OpOptional = TypedDict("_OpOptional", {
    "ingredientClasses": list[str],
    "maxMassG": float,
    "needsHumanFor": list[str],
    "params": dict[str, Any],
    "reliability": float,
    "skill": str,
}, total=False)

class Op(_OpRequired, _OpOptional): ...

Outcome = Literal["served", "partial", "aborted_safe", "refused", "failed"]

Packable = TypedDict("Packable", {
    "lunchbox": bool,
    "notes": str,
    "travelMax": str,
}, total=False)

Pause = TypedDict("Pause", {
    "maxPause": str,
    "onExceeded": "PauseAction",
    "pausable": bool,
    "resumeCheck": list["FoodState"],
    "safeState": list[str],
}, total=False)

PauseAction = Literal["resume_with_extension", "reheat_then_resume", "restart_node", "salvage", "discard"]

_PlanRequired = TypedDict("_PlanRequired", {
    "plan": list["PlanStep"],
    "state": "State",
})

_PlanOptional = TypedDict("_PlanOptional", {
    "noInput": list["Gap"],
    "refusal": "Refusal",
    "remedy": str,
    "warnings": list["PlanWarning"],
    "washes": list["Wash"],
}, total=False)

class Plan(_PlanRequired, _PlanOptional): ...

_PlanStepRequired = TypedDict("_PlanStepRequired", {
    "by": str,
    "node": str,
    "op": str,
    "verifiedBy": "VerifiedBy",
})

_PlanStepOptional = TypedDict("_PlanStepOptional", {
    "rung": str,
}, total=False)

class PlanStep(_PlanStepRequired, _PlanStepOptional): ...

_PlanWarningRequired = TypedDict("_PlanWarningRequired", {
    "message": str,
})

_PlanWarningOptional = TypedDict("_PlanWarningOptional", {
    "incident": str,
    "node": str,
}, total=False)

class PlanWarning(_PlanWarningRequired, _PlanWarningOptional): ...

Portion = TypedDict("Portion", {
    "baseG": float,
    "cookedG": float,
}, total=False)

Portioning = TypedDict("Portioning", {
    "divisible": bool,
    "perPersonMax": float,
    "perPersonMin": float,
    "unit": str,
}, total=False)

Prep = TypedDict("Prep", {
    "op": str,
    "remove": list[str],
    "shape": Literal["whole", "halve", "quarter", "slice", "dice", "brunoise", "julienne", "chop", "chop_fine", "mince", "grate", "crush", "puree", "cube", "strip", "wedge", "ring", "peel_only", "zest", "juice"],
    "size": "Quantity",
    "soak": "Soak",
}, total=False)

_PrivacyRequired = TypedDict("_PrivacyRequired", {
    "personalData": Literal["none"],
})

_PrivacyOptional = TypedDict("_PrivacyOptional", {
    "timePrecision": Literal["minute", "hour", "day"],
}, total=False)

class Privacy(_PrivacyRequired, _PrivacyOptional): ...

_ProcessRequired = TypedDict("_ProcessRequired", {
    "nodes": list["RecipeNode"],
})

_ProcessOptional = TypedDict("_ProcessOptional", {
    "activeTime": str,
    "edges": Union[Literal["implicit-from-inputs"], list["Edge"]],
    "makeAhead": list["MakeAhead"],
    "parallelGroups": list[list[str]],
    "totalTime": str,
}, total=False)

class Process(_ProcessRequired, _ProcessOptional): ...

_QuantityRequired = TypedDict("_QuantityRequired", {
    "unit": "Unit",
    "value": float,
})

_QuantityOptional = TypedDict("_QuantityOptional", {
    "densityGPerMl": float,
    "massPerPiece": "Quantity",
    "pieces": float,
    "tolerance": float,
    "toleranceAbs": float,
}, total=False)

class Quantity(_QuantityRequired, _QuantityOptional): ...

_QuestionRequired = TypedDict("_QuestionRequired", {
    "kind": Literal["do_step", "check_food", "clear_fault", "keep_food", "load_food", "finish_step", "confirm", "go_on"],
})

_QuestionOptional = TypedDict("_QuestionOptional", {
    "foods": list["Food"],
    "lid": str,
    "measures": list["Measure"],
    "notEnough": bool,
    "steps": list[str],
}, total=False)

class Question(_QuestionRequired, _QuestionOptional): ...

ROS2 = TypedDict("ROS2", {
    "actionServer": str,
    "namespace": str,
}, total=False)

Range = TypedDict("Range", {
    "max": float,
    "min": float,
    "unit": "Unit",
}, total=False)

Rating = TypedDict("Rating", {
    "comment": str,
    "score": int,
}, total=False)

_RatioRequired = TypedDict("_RatioRequired", {
    "ratio": float,
    "ref": str,
})

_RatioOptional = TypedDict("_RatioOptional", {
    "max": float,
    "min": float,
    "role": str,
    "scaling": Literal["linear", "sublinear", "fixed", "to_taste"],
}, total=False)

class Ratio(_RatioRequired, _RatioOptional): ...

_ReadingRequired = TypedDict("_ReadingRequired", {
    "sensor": str,
    "unit": "Unit",
    "value": float,
})

_ReadingOptional = TypedDict("_ReadingOptional", {
    "at": "Timestamp",
    "estimated": bool,
}, total=False)

class Reading(_ReadingRequired, _ReadingOptional): ...

_RecipeRequired = TypedDict("_RecipeRequired", {
    "cookwala": str,
    "dish": "Dish",
    "equipment": list["Equipment"],
    "id": str,
    "ingredients": list["Ingredient"],
    "license": str,
    "process": "Process",
    "revision": int,
    "safety": "RecipeSafety",
    "text": dict[str, "RecipeText"],
    "verification": "Verification",
    "yield": "Yield",
})

_RecipeOptional = TypedDict("_RecipeOptional", {
    "$schema": str,
    "@context": Any,
    "acceptance": list["FoodState"],
    "bindings": dict[str, Any],
    "cost": "Cost",
    "formula": "Formula",
    "hash": str,
    "identity": "Identity",
    "layers": "Layers",
    "legacy": "Legacy",
    "meta": "Meta",
    "nutrition": "Nutrition",
    "prep": "MiseEnPlace",
    "requires": "Requirements",
    "sensory": list["SensoryTarget"],
    "service": "Service",
    "signature": "Signature",
    "source": "Source",
    "storage": "Storage",
    "textSidecars": "TextSidecars",
    "updated": str,
}, total=False)

class Recipe(_RecipeRequired, _RecipeOptional): ...

_RecipeNodeRequired = TypedDict("_RecipeNodeRequired", {
    "id": str,
    "op": str,
})

_RecipeNodeOptional = TypedDict("_RecipeNodeOptional", {
    "affordances": "Affordances",
    "alternatives": list["Alternative"],
    "assignment": "Assignment",
    "attention": "Attention",
    "ccp": str,
    "energy": "EnergyEstimate",
    "equipment": list[str],
    "failureModes": list["FailureMode"],
    "hazards": list[str],
    "humanOptional": bool,
    "inputs": list[str],
    "into": str,
    "notes": "LangMap",
    "onFail": "FailureAction",
    "onTimeout": "FailureAction",
    "optional": bool,
    "output": str,
    "params": dict[str, Any],
    "pause": "Pause",
    "post": list["FoodState"],
    "pre": list["FoodState"],
    "retry": "Retry",
    "skill": str,
    "sourceSteps": list[int],
    "space": "Space",
    "timing": "Timing",
    "until": "ConditionTree",
    "variants": list["Variant"],
}, total=False)

class RecipeNode(_RecipeNodeRequired, _RecipeNodeOptional): ...

_RecipeSafetyRequired = TypedDict("_RecipeSafetyRequired", {
    "abort": "Abort",
    "allergens": "AllergenLists",
    "hazards": list["Hazard"],
    "supervision": "Supervision",
})

_RecipeSafetyOptional = TypedDict("_RecipeSafetyOptional", {
    "ccps": list["CCP"],
    "dietary": list["DietaryClaim"],
    "environment": "Environment",
}, total=False)

class RecipeSafety(_RecipeSafetyRequired, _RecipeSafetyOptional): ...

RecipeText = TypedDict("RecipeText", {
    "culturalNotes": str,
    "intro": str,
    "legacySteps": list[str],
    "steps": dict[str, str],
    "tips": list[str],
    "title": str,
}, total=False)

RecipeTool = TypedDict("RecipeTool", {
    "clean": bool,
    "dry": bool,
    "ref": str,
    "stageAt": str,
}, total=False)

_RefusalRequired = TypedDict("_RefusalRequired", {
    "reason": "RefusalReason",
})

_RefusalOptional = TypedDict("_RefusalOptional", {
    "detail": str,
    "node": str,
}, total=False)

class Refusal(_RefusalRequired, _RefusalOptional): ...

RefusalReason = Literal["unsupported_version", "recipe_hash_mismatch", "recipe_recalled", "missing_equipment", "missing_capability", "missing_sensor_no_fallback", "envelope_out_of_range", "safety_limit", "allergen_block", "not_authorized", "mandate_scope", "needs_human_present", "busy"]

Reheat = TypedDict("Reheat", {
    "method": str,
    "minCoreC": float,
}, total=False)

Requirements = TypedDict("Requirements", {
    "equipment": list[str],
    "maxTempC": float,
    "minHumanSkill": Literal["none", "basic", "intermediate", "advanced"],
    "ops": list[str],
    "sensors": list[str],
}, total=False)

Retry = TypedDict("Retry", {
    "extendBy": str,
    "max": int,
}, total=False)

_SafetyEventRequired = TypedDict("_SafetyEventRequired", {
    "action": "LimitAction",
    "at": "Timestamp",
    "limit": str,
})

_SafetyEventOptional = TypedDict("_SafetyEventOptional", {
    "node": str,
}, total=False)

class SafetyEvent(_SafetyEventRequired, _SafetyEventOptional): ...

_SafetyLimitsRequired = TypedDict("_SafetyLimitsRequired", {
    "core": str,
    "disclaimer": str,
    "id": str,
    "kind": Literal["SafetyLimits"],
    "limits": list["Limit"],
    "version": str,
})

_SafetyLimitsOptional = TypedDict("_SafetyLimitsOptional", {
    "reviewedBy": list[str],
    "status": Literal["draft", "reviewed", "adopted"],
}, total=False)

class SafetyLimits(_SafetyLimitsRequired, _SafetyLimitsOptional): ...

Scaling = Literal["linear", "sublinear", "fixed"]

Scope = Literal["plan_meals", "search_recipes", "start_cooking", "stop_cooking", "order_groceries", "accept_deliveries", "offer_surplus", "claim_surplus", "share_data", "change_settings"]

_SensorRequired = TypedDict("_SensorRequired", {
    "sensor": str,
})

_SensorOptional = TypedDict("_SensorOptional", {
    "accuracy": float,
    "calibration": "Calibration",
    "rateHz": float,
    "state": "SensorState",
    "unit": "Unit",
    "visionCues": list[str],
}, total=False)

class Sensor(_SensorRequired, _SensorOptional): ...

SensorState = Literal["ok", "degraded", "fault", "unknown"]

_SensorSummaryRequired = TypedDict("_SensorSummaryRequired", {
    "sensor": str,
    "unit": "Unit",
})

_SensorSummaryOptional = TypedDict("_SensorSummaryOptional", {
    "end": float,
    "estimated": bool,
    "max": float,
    "min": float,
}, total=False)

class SensorSummary(_SensorSummaryRequired, _SensorSummaryOptional): ...

SensoryTarget = TypedDict("SensoryTarget", {
    "aroma": str,
    "color": str,
    "description": "LangMap",
    "references": list[str],
    "servingTempC": "Range",
    "sound": str,
    "stage": str,
    "taste": "Taste",
    "texture": str,
}, total=False)

Service = TypedDict("Service", {
    "accompaniments": list["Accompaniment"],
    "eatingStyle": list[Literal["utensils", "by_hand", "bread_scoop", "chopsticks", "shared_platter", "individual"]],
    "maxHoldBeforeServe": str,
    "packable": "Packable",
    "plating": "LangMap",
    "portioning": "Portioning",
    "servingTempC": "Range",
    "tableware": list[str],
    "vessel": list[str],
}, total=False)

Signature = TypedDict("Signature", {
    "alg": "Algorithm",
    "kid": str,
    "sig": str,
    "signedAt": "Timestamp",
})

Soak = TypedDict("Soak", {
    "duration": str,
    "liquid": str,
}, total=False)

_SourceRequired = TypedDict("_SourceRequired", {
    "name": str,
    "url": str,
})

_SourceOptional = TypedDict("_SourceOptional", {
    "citation": str,
    "collection": str,
}, total=False)

class Source(_SourceRequired, _SourceOptional): ...

Space = TypedDict("Space", {
    "areaCm2": float,
    "keepClearOfChildren": bool,
    "zone": str,
}, total=False)

StartTemp = Literal["frozen", "fridge", "room", "warm", "hot"]

State = Literal["accepted", "refused", "preparing", "running", "paused", "needs_human", "stopping", "stopped", "completed", "failed"]

_StopRequestRequired = TypedDict("_StopRequestRequired", {
    "core": str,
    "execution": str,
    "kind": Literal["StopRequest"],
    "requestedBy": str,
})

_StopRequestOptional = TypedDict("_StopRequestOptional", {
    "reason": str,
}, total=False)

class StopRequest(_StopRequestRequired, _StopRequestOptional): ...

Storage = TypedDict("Storage", {
    "coolingRequired": bool,
    "freezerDays": float,
    "fridgeDays": float,
    "reheat": "Reheat",
}, total=False)

_SubstitutionRequired = TypedDict("_SubstitutionRequired", {
    "ingredientId": str,
    "qty": "Quantity",
})

_SubstitutionOptional = TypedDict("_SubstitutionOptional", {
    "note": str,
}, total=False)

class Substitution(_SubstitutionRequired, _SubstitutionOptional): ...

_SupervisionRequired = TypedDict("_SupervisionRequired", {
    "default": "SupervisionLevel",
})

_SupervisionOptional = TypedDict("_SupervisionOptional", {
    "reasons": dict[str, str],
}, total=False)

class Supervision(_SupervisionRequired, _SupervisionOptional): ...

SupervisionLevel = Literal["unattended_ok", "presence_required", "hands_on_required"]

Surface = TypedDict("Surface", {
    "clearAreaCm2": float,
    "sanitized": bool,
    "zone": str,
}, total=False)

Taste = TypedDict("Taste", {
    "bitter": float,
    "heat": float,
    "salt": float,
    "sour": float,
    "sweet": float,
    "umami": float,
}, total=False)

TextSidecars = TypedDict("TextSidecars", {
    "languages": list[str],
    "url": str,
}, total=False)

Timestamp = str

Timing = TypedDict("Timing", {
    "canPause": bool,
    "nextWithin": str,
    "notBefore": str,
    "startAfter": str,
}, total=False)

Unit = Literal["g", "kg", "mg", "ml", "l", "tsp", "tbsp", "cup", "pinch", "dash", "pcs", "degC", "W", "kW", "mm", "cm", "rpm", "Pa", "kPa", "pct", "s"]

_VariantRequired = TypedDict("_VariantRequired", {
    "id": str,
})

_VariantOptional = TypedDict("_VariantOptional", {
    "label": "LangMap",
    "maxTime": str,
    "params": dict[str, Any],
    "until": "Condition",
}, total=False)

class Variant(_VariantRequired, _VariantOptional): ...

_VerificationRequired = TypedDict("_VerificationRequired", {
    "level": "Level",
})

_VerificationOptional = TypedDict("_VerificationOptional", {
    "evidence": "Evidence",
    "generatedBy": str,
    "notes": str,
    "reviewedBy": str,
}, total=False)

class Verification(_VerificationRequired, _VerificationOptional): ...

VerifiedBy = Literal["sensor", "model", "time", "human"]

Vessel = TypedDict("Vessel", {
    "capacityMl": float,
    "class": str,
    "count": int,
    "diameterMm": float,
    "material": str,
}, total=False)

Wash = TypedDict("Wash", {
    "before": str,
    "by": str,
    "node": str,
    "of": list[str],
    "tools": list["DeviceTool"],
})

_YieldRequired = TypedDict("_YieldRequired", {
    "servings": float,
})

_YieldOptional = TypedDict("_YieldOptional", {
    "scaling": "YieldScaling",
    "totalMass": "Quantity",
}, total=False)

class Yield(_YieldRequired, _YieldOptional): ...

YieldScaling = TypedDict("YieldScaling", {
    "maxScale": float,
    "minScale": float,
    "note": str,
    "timeExponent": float,
}, total=False)
