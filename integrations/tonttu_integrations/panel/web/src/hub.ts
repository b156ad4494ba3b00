/** The connection, and all that the hub has told over it. */

import {
  type Connection,
  type HassEntities,
  type HassEntity,
  type MessageBase,
  callService,
  createConnection,
  createLongLivedTokenAuth,
  getConfig,
  subscribeEntities,
} from "home-assistant-js-websocket";
import { setLanguage } from "./words";

const ROLES = ["guest", "child", "adult", "owner"] as const;
type Role = (typeof ROLES)[number];

export interface Area {
  id: string;
  name: string;
}

export interface Placement {
  area?: Area;
  /** A setting or a diagnostic of its device, which nobody uses day to day. */
  minor: boolean;
  hidden: boolean;
}

export interface Notice {
  id: string;
  source: string;
  title: string | null;
  message: string;
  cure: string;
}

export interface Approval {
  id: string;
  text: string;
}

export interface Find {
  id: string;
  integration: string;
  title: string;
  host: string;
  needs: { key: string; label: string; secret: boolean }[];
}

interface Placed {
  id: string;
  area_id: string | null;
}

interface EntityRecord extends Placed {
  entity_id: string;
  device_id: string | null;
  entity_category: string | null;
  hidden_by: string | null;
}

const REGISTRY_QUIET_MS = 100;

export class Hub {
  name = "Tonttu";
  user: { name: string; role: Role } = { name: "", role: "guest" };
  online = true;
  /** Why the last thing that the user tried did not work. */
  problem = "";
  entities: HassEntities = {};
  placements = new Map<string, Placement>();
  notices: Notice[] = [];
  approvals: Approval[] = [];
  finds: Find[] = [];
  private registryTimer = 0;

  private constructor(
    readonly connection: Connection,
    readonly changed: () => void,
  ) {}

  static async open(changed: () => void): Promise<Hub> {
    // Without a token the hub goes by the session's cookie.
    const auth = createLongLivedTokenAuth(location.origin, "");
    const hub = new Hub(await createConnection({ auth, setupRetry: -1 }), changed);
    await hub.follow();
    return hub;
  }

  may(role: Role): boolean {
    return ROLES.indexOf(this.user.role) >= ROLES.indexOf(role);
  }

  async act(entity: HassEntity, verb: string, data: object = {}): Promise<void> {
    const { entity_id } = entity;
    await this.attempt(callService(this.connection, domainOf(entity), verb, data, { entity_id }));
  }

  async send(message: MessageBase): Promise<void> {
    await this.attempt(this.connection.sendMessagePromise(message));
  }

  tell(news: Partial<Hub>): void {
    Object.assign(this, news);
    this.changed();
  }

  private async attempt(work: Promise<unknown>): Promise<void> {
    try {
      await work;
      this.tell({ problem: "" });
    } catch (error) {
      this.tell({ problem: messageOf(error) });
    }
  }

  private async follow(): Promise<void> {
    const { connection } = this;
    connection.addEventListener("disconnected", () => this.tell({ online: false }));
    connection.addEventListener("reconnect-error", () => location.assign("/login"));
    connection.addEventListener("ready", () => this.tell({ online: true }));
    this.user = await connection.sendMessagePromise({ type: "auth/current_user" });
    if (!this.may("child")) return;

    const refresh = () => void this.attempt(Promise.all([this.readHome(), this.readRegistry()]));
    const soon = () => {
      this.registryTimer ||= setTimeout(() => {
        this.registryTimer = 0;
        void this.readRegistry().catch(() => {}); // the next connection reads it again
      }, REGISTRY_QUIET_MS);
    };
    connection.addEventListener("ready", refresh);
    await connection.subscribeEvents(refresh, "core_config_updated");
    for (const kind of ["area", "device", "entity"]) {
      await connection.subscribeEvents(soon, `${kind}_registry_updated`);
    }
    await Promise.all([this.readHome(), this.readRegistry()]);
    subscribeEntities(connection, (entities) => this.tell({ entities }));
    if (this.may("adult")) await this.mirror("notices/subscribe");
    if (this.may("adult")) await this.mirror("approval/subscribe");
    // There is no inbox where zeroconf is off.
    if (this.may("owner")) await this.mirror("discovery/subscribe").catch(() => {});
  }

  private mirror(type: string): Promise<unknown> {
    return this.connection.subscribeMessage((news: Partial<Hub>) => this.tell(news), { type });
  }

  private async readHome(): Promise<void> {
    const home = await getConfig(this.connection);
    setLanguage(home.language);
    document.title = home.location_name;
    this.tell({ name: home.location_name });
  }

  private async readRegistry(): Promise<void> {
    const list = <T>(kind: string) =>
      this.connection.sendMessagePromise<T[]>({ type: `config/${kind}_registry/list` });
    const [areas, devices, records] = await Promise.all([
      list<Area>("area"),
      list<Placed>("device"),
      list<EntityRecord>("entity"),
    ]);
    const areaById = new Map(areas.map((area) => [area.id, area]));
    const deviceAreas = new Map(devices.map((device) => [device.id, device.area_id]));
    const place = (record: EntityRecord): Placement => ({
      area: areaById.get(record.area_id ?? deviceAreas.get(record.device_id ?? "") ?? ""),
      minor: record.entity_category !== null,
      hidden: record.hidden_by !== null,
    });
    this.tell({ placements: new Map(records.map((one) => [one.entity_id, place(one)])) });
  }
}

export function domainOf(entity: HassEntity): string {
  return entity.entity_id.slice(0, entity.entity_id.indexOf("."));
}

export function nameOf(entity: HassEntity): string {
  const objectId = entity.entity_id.slice(entity.entity_id.indexOf(".") + 1);
  return String(entity.attributes.friendly_name ?? objectId.replaceAll("_", " "));
}

export function messageOf(error: unknown): string {
  const failure = error as { message?: string; error?: { message?: string } };
  return failure.message ?? failure.error?.message ?? String(error);
}
