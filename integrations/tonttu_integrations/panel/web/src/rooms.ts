/** The entities, by area. */

import type { HassEntity } from "home-assistant-js-websocket";
import { type TemplateResult, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import { entityRow } from "./entity";
import { type Hub, domainOf, nameOf } from "./hub";
import { say } from "./words";

interface Room {
  key: string;
  name: string;
  /** Areas come first, and then the groups of what has none. */
  rank: number;
  main: HassEntity[];
  minor: HassEntity[];
}

const NOT_SHOWN = ["integration", "zone", "conversation", "notify", "tag"];
const RULES = ["automation", "script", "scene"];
const { compare } = new Intl.Collator(undefined, { numeric: true });

function gather(hub: Hub): Room[] {
  const rooms = new Map<string, Room>();
  for (const entity of Object.values(hub.entities)) {
    const placement = hub.placements.get(entity.entity_id);
    if (placement?.hidden || NOT_SHOWN.includes(domainOf(entity))) continue;
    const [key, name, rank] = placement?.area
      ? [`area ${placement.area.id}`, placement.area.name, 0]
      : RULES.includes(domainOf(entity))
        ? ["rules", say("Automations"), 2]
        : ["elsewhere", say("Elsewhere"), 1];
    const room = rooms.get(key) ?? { key, name, rank, main: [], minor: [] };
    rooms.set(key, room);
    (placement?.minor ? room.minor : room.main).push(entity);
  }
  return [...rooms.values()].sort((a, b) => a.rank - b.rank || compare(a.name, b.name));
}

function list(hub: Hub, entities: HassEntity[]): TemplateResult {
  entities.sort((a, b) => compare(nameOf(a), nameOf(b)));
  // A refused change draws its row again, which puts the control back.
  const also = [hub.problem, document.documentElement.lang];
  const row = (entity: HassEntity) => guard([entity, ...also], () => entityRow(hub, entity));
  return html`<ul>${repeat(entities, (entity) => entity.entity_id, row)}</ul>`;
}

export function roomsView(hub: Hub): TemplateResult {
  const rooms = gather(hub);
  const card = (room: Room) => html`<section class="card" aria-label=${room.name}>
    <h2>${room.name}</h2>
    ${list(hub, room.main)}
    ${room.minor.length
      ? html`<details>
          <summary>${say("Settings and diagnostics")}</summary>
          ${list(hub, room.minor)}
        </details>`
      : nothing}
  </section>`;
  return html`<div class="rooms">
    ${rooms.length ? repeat(rooms, (room) => room.key, card) : say("No devices yet.")}
  </div>`;
}
