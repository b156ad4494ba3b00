/** A conversation, each answer shown as it arrives. The hub keeps it, so a reload loses nothing. */

import { mdiPaperclip } from "@mdi/js";
import { type TemplateResult, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { type Hub, messageOf } from "./hub";
import { say } from "./words";

interface Tool {
  id?: string;
  name: string;
  error?: string | null;
}

interface Attachment {
  id: string;
  name: string;
  url: string;
}

interface Asked {
  question: string;
  attachments: Attachment[];
}

interface Exchange extends Asked {
  /** The hub does not store it. */
  reasoning?: string;
  answer: string;
  tools: Tool[];
  /** Missing while the turn goes on. */
  outcome?: string;
  error_code?: string | null;
}

type Part =
  | { type: "conversation"; exchanges: Exchange[]; running: Asked | null }
  | { type: "text" | "reasoning"; text: string }
  | { type: "tool_started"; id: string; name: string }
  | { type: "tool_finished"; id: string; error: string | null }
  | { type: "done"; outcome: string; error_code: string | null };

interface Listed {
  conversation_id: string;
  title: string | null;
}

const KEPT_EXCHANGES = 200;

export class Chat {
  private exchanges: Exchange[] = [];
  private listed: Listed[] = [];
  /** Uploaded, to go with the next message. */
  private attachments: Attachment[] = [];
  private uploading = 0;
  /** In the address, where it outlasts a reload and each tab has its own. */
  private id = new URLSearchParams(location.hash.slice(1)).get("chat") ?? "";
  /** Counts subscriptions. Only the newest is listened to. */
  private feed = 0;

  constructor(private readonly hub: Hub) {
    hub.connection.addEventListener("ready", () => void this.attach());
    void this.attach();
  }

  private get going(): Exchange | undefined {
    const last = this.exchanges.at(-1);
    return last?.outcome ? undefined : last;
  }

  private open(id: string): void {
    this.id = id;
    this.exchanges = [];
    this.feed++;
    history.replaceState(null, "", id ? `#chat=${encodeURIComponent(id)}` : location.pathname);
    this.hub.changed();
  }

  private async attach(): Promise<void> {
    void this.list();
    if (!this.id) return;
    try {
      await this.follow({ type: "conversation/attach" });
    } catch (error) {
      if ((error as { code?: string }).code === "not_found") this.open("");
    }
  }

  private async list(): Promise<void> {
    const asking = this.hub.connection.sendMessagePromise<Listed[]>({ type: "conversation/list" });
    this.listed = (await asking.catch(() => this.listed)).filter((one) => one.title);
    this.hub.changed();
  }

  private async ask(text: string): Promise<void> {
    if (!this.id) this.open(crypto.getRandomValues(new Uint32Array(3)).join("-"));
    // The hub cancels the earlier turn itself.
    Object.assign(this.going ?? {}, { outcome: "error", error_code: "cancelled" });
    const attachments = this.attachments.splice(0);
    const exchange: Exchange = { question: text, attachments, answer: "", tools: [] };
    this.exchanges = [...this.exchanges, exchange].slice(-KEPT_EXCHANGES);
    this.hub.changed();
    try {
      const ids = attachments.map(({ id }) => id);
      await this.follow({ type: "conversation/turn", text, attachments: ids, titled: true });
    } catch (error) {
      const answer = this.hub.online ? messageOf(error) : say("The connection was lost.");
      Object.assign(exchange, { answer, outcome: "error" });
      this.hub.changed();
    }
  }

  private async follow(command: { type: string; [field: string]: unknown }): Promise<void> {
    const feed = ++this.feed;
    let ended = () => {};
    const end = new Promise<void>((resolve) => (ended = resolve));
    const release = await this.hub.connection.subscribeMessage(
      (part: Part) => {
        if (feed === this.feed) this.take(part);
        if (feed !== this.feed || !this.going) ended();
      },
      { ...command, conversation_id: this.id },
      { resubscribe: false },
    );
    // The hub ends a finished turn's subscription itself, and then refuses this.
    end.then(release).catch(() => {});
  }

  private take(part: Part): void {
    const exchange = this.going;
    if (part.type === "conversation") {
      const running = part.running ? [{ ...part.running, answer: "", tools: [] }] : [];
      this.exchanges = [...part.exchanges, ...running];
    } else if (exchange) {
      if (part.type === "text") exchange.answer += part.text;
      if (part.type === "reasoning") exchange.reasoning = (exchange.reasoning ?? "") + part.text;
      if (part.type === "tool_started") exchange.tools.push({ id: part.id, name: part.name });
      if (part.type === "tool_finished") {
        const tool = exchange.tools.findLast(({ id }) => id === part.id);
        Object.assign(tool ?? {}, { error: part.error });
      }
      if (part.type === "done") {
        Object.assign(exchange, { outcome: part.outcome, error_code: part.error_code });
        void this.list();
      }
    }
    this.hub.changed();
  }

  private submit(event: SubmitEvent): void {
    event.preventDefault();
    const form = event.target as HTMLFormElement;
    const text = String(new FormData(form).get("text")).trim();
    if (this.uploading || !(text || this.attachments.length)) return;
    form.reset();
    void this.ask(text);
  }

  private async upload(event: Event): Promise<void> {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = "";
    this.uploading++;
    this.hub.tell({ problem: "" });
    try {
      for (const file of files) this.attachments.push(await store(file));
    } catch (error) {
      this.hub.tell({ problem: messageOf(error) });
    }
    this.uploading--;
    this.hub.changed();
  }

  private detach(attachment: Attachment): void {
    this.attachments = this.attachments.filter((one) => one !== attachment);
    this.hub.changed();
  }

  private choose(event: Event): void {
    this.open((event.target as HTMLSelectElement).value);
    void this.attach();
  }

  private stop(): void {
    void this.hub.send({ type: "conversation/cancel", conversation_id: this.id });
  }

  private async remove(): Promise<void> {
    if (!confirm(say("Delete this conversation?"))) return;
    await this.hub.send({ type: "conversation/delete", conversation_id: this.id });
    if (!this.hub.problem) this.open("");
    await this.list();
  }

  private chooser(): TemplateResult {
    const known = this.listed.some((one) => one.conversation_id === this.id);
    const option = ({ conversation_id: id, title }: Listed) =>
      html`<option value=${id} .selected=${live(id === this.id)}>${title}</option>`;
    return html`<nav>
      <select
        aria-label=${say("Conversations")}
        @focus=${() => this.list()}
        @change=${(event: Event) => this.choose(event)}
      >
        <option value="" .selected=${live(!known)}>${say("New conversation")}</option>
        ${this.listed.map(option)}
      </select>
      <button ?disabled=${!known} @click=${() => this.remove()}>${say("Delete")}</button>
    </nav>`;
  }

  view(): TemplateResult {
    const prompt = say("Ask, or give a command");
    return html`<section class="card chat" aria-label=${say("Chat")}>
      ${this.listed.length ? this.chooser() : nothing}
      <div class="scroller">
        <div role="log" aria-busy=${Boolean(this.going)}>
          ${this.exchanges.map(exchangeView)}
          ${this.exchanges.length ? nothing : html`<img src="/panel/icon.svg" alt="" />`}
        </div>
      </div>
      ${this.attachments.map(
        (one) => html`<button class="file" @click=${() => this.detach(one)}>× ${one.name}</button>`,
      )}
      <form @submit=${(event: SubmitEvent) => this.submit(event)}>
        <input type="file" multiple hidden @change=${(event: Event) => this.upload(event)} />
        <button type="button" aria-label=${say("Attach a file")} @click=${pickFiles}>
          <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${mdiPaperclip}></path></svg>
        </button>
        <input name="text" autocomplete="off" placeholder=${prompt} aria-label=${prompt} />
        ${this.going
          ? html`<button type="button" @click=${() => this.stop()}>${say("Stop")}</button>`
          : nothing}
        <button class="primary" ?disabled=${!this.hub.online || this.uploading > 0}>
          ${say("Send")}
        </button>
      </form>
    </section>`;
  }
}

function pickFiles(event: Event): void {
  const { form } = event.currentTarget as HTMLButtonElement;
  form?.querySelector<HTMLInputElement>("[type=file]")?.click();
}

async function store(file: File): Promise<Attachment> {
  const address = `/api/attachments?name=${encodeURIComponent(file.name)}`;
  const response = await fetch(address, { method: "POST", body: file });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => response.statusText);
  throw new Error(`${file.name}: ${messageOf(refusal)}`);
}

function exchangeView(exchange: Exchange): TemplateResult {
  const { question, attachments, reasoning, answer, tools, outcome, error_code } = exchange;
  const failed = outcome === "error" && error_code !== "cancelled";
  const status = failed ? "failed" : outcome ? "done" : "going";
  const link = ({ name, url }: Attachment) =>
    html`<a class="file" href=${url} target="_blank">${name}</a>`;
  return html`${attachments.map(link)}
    ${question ? html`<p class="question">${question}</p>` : nothing}
    ${reasoning
      ? html`<details class="reasoning"><summary>${say("Reasoning")}</summary>${reasoning}</details>`
      : nothing}
    ${tools.map(
      ({ name, error }) => html`<p class="tool ${error ? "failed" : ""}">${name} ${error}</p>`,
    )}
    ${answer || !outcome ? html`<p class="answer ${status}">${answer}</p>` : nothing}`;
}
