/** One entity as a row: its name, its state, and the controls of its domain. */

import type { HassEntity } from "home-assistant-js-websocket";
import { type TemplateResult, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { type Hub, domainOf, nameOf } from "./hub";
import { icon } from "./icons";
import { say } from "./words";

type Control = (hub: Hub, entity: HassEntity) => unknown;

const OPEN_OR_SHUT = ["closed", "open"] as const;
const SEEN_OR_NOT = ["clear", "detected"] as const;
const BINARY_WORDS: Record<string, readonly [string, string]> = {
  door: OPEN_OR_SHUT,
  garage_door: OPEN_OR_SHUT,
  opening: OPEN_OR_SHUT,
  window: OPEN_OR_SHUT,
  gas: SEEN_OR_NOT,
  motion: SEEN_OR_NOT,
  occupancy: SEEN_OR_NOT,
  smoke: SEEN_OR_NOT,
  moisture: ["dry", "wet"],
};

function stateText({ state, attributes }: HassEntity): string {
  const language = document.documentElement.lang;
  if (state === "on" || state === "off") {
    return say(BINARY_WORDS[attributes.device_class ?? ""]?.[Number(state === "on")] ?? state);
  }
  if (attributes.unit_of_measurement && Number.isFinite(Number(state))) {
    const number = Number(state).toLocaleString(language, { maximumFractionDigits: 3 });
    return `${number} ${attributes.unit_of_measurement}`;
  }
  if (/^\d{4}-\d\d-\d\dT/.test(state)) {
    return new Date(state).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  }
  return /^[a-z_]+$/.test(state) ? say(state.replaceAll("_", " ")) : state;
}

const valueOf = (event: Event) => (event.target as HTMLInputElement).value;

const reading: Control = (_, entity) => html`<span class="state">${stateText(entity)}</span>`;

const toggle: Control = (hub, entity) => {
  const on = entity.state === "on";
  return html`<button
    role="switch"
    aria-checked=${on}
    aria-label=${nameOf(entity)}
    ?disabled=${entity.state === "unavailable"}
    @click=${() => hub.act(entity, on ? "turn_off" : "turn_on")}
  ></button>`;
};

function button(label: string, verb: string, feature = 0): Control {
  return (hub, entity) =>
    feature && !((entity.attributes.supported_features ?? 0) & feature)
      ? nothing
      : html`<button
          aria-label="${say(label)}: ${nameOf(entity)}"
          @click=${() => hub.act(entity, verb)}
        >${say(label)}</button>`;
}

const brightness: Control = (hub, entity) =>
  typeof entity.attributes.brightness !== "number"
    ? nothing
    : html`<input
        type="range"
        min="1"
        max="255"
        aria-label="${say("Brightness")}: ${nameOf(entity)}"
        .value=${live(String(entity.attributes.brightness))}
        @change=${(e: Event) => hub.act(entity, "turn_on", { brightness: Number(valueOf(e)) })}
      />`;

function choice(list: string, verb: string, field: string): Control {
  return (hub, entity) => html`<select
    aria-label=${nameOf(entity)}
    @change=${(e: Event) => hub.act(entity, verb, { [field]: valueOf(e) })}
  >
    ${(entity.attributes[list] ?? []).map(
      (one: string) => html`<option value=${one} .selected=${live(one === entity.state)}>${one}</option>`,
    )}
  </select>`;
}

const number: Control = (hub, entity) => html`<input
    type="number"
    aria-label=${nameOf(entity)}
    min=${entity.attributes.min}
    max=${entity.attributes.max}
    step=${entity.attributes.step}
    .value=${entity.state}
    @change=${(e: Event) => hub.act(entity, "set_value", { value: valueOf(e) })}
  />${entity.attributes.unit_of_measurement}`;

const setPoint: Control = (hub, entity) =>
  typeof entity.attributes.temperature !== "number"
    ? nothing
    : html`<input
        type="number"
        aria-label="${nameOf(entity)} ${entity.attributes.temperature_unit}"
        step=${entity.attributes.target_temp_step ?? 0.5}
        .value=${String(entity.attributes.temperature)}
        @change=${(e: Event) => hub.act(entity, "set_temperature", { temperature: valueOf(e) })}
      />`;

const lock: Control = (hub, entity) =>
  (entity.state === "locked" ? button("Unlock", "unlock") : button("Lock", "lock"))(hub, entity);

const travel = (domain: string): Control[] => [
  reading,
  button("Open", `open_${domain}`, 1),
  button("Stop", `stop_${domain}`, 8),
  button("Close", `close_${domain}`, 2),
];

const CONTROLS: Record<string, Control[]> = {
  automation: [toggle],
  button: [button("Press", "press")],
  climate: [setPoint, choice("hvac_modes", "set_hvac_mode", "hvac_mode")],
  cover: travel("cover"),
  fan: [toggle],
  humidifier: [toggle],
  input_boolean: [toggle],
  light: [toggle, brightness],
  lock: [reading, lock],
  number: [number],
  scene: [button("Run", "turn_on")],
  script: [button("Run", "turn_on")],
  select: [choice("options", "select_option", "option")],
  siren: [toggle],
  switch: [toggle],
  valve: travel("valve"),
};

export function entityRow(hub: Hub, entity: HassEntity): TemplateResult {
  const domain = domainOf(entity);
  let controls = CONTROLS[domain] ?? CONTROLS[domain.replace(/^input_/, "")] ?? [reading];
  if (entity.state === "unavailable") controls = [reading, ...controls.filter((c) => c === toggle)];
  return html`<li data-state=${entity.state} title=${entity.entity_id}>
    ${icon(domain, entity.attributes.device_class)}
    <span class="name">${nameOf(entity)}</span>
    ${controls.map((control) => control(hub, entity))}
  </li>`;
}
