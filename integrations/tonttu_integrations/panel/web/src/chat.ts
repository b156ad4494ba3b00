/** A conversation, each answer shown as it arrives. The hub keeps it, so a reload loses nothing. */

import { type TemplateResult, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { type Hub, messageOf } from "./hub";
import { say } from "./words";

interface Tool {
  id?: string;
  name: string;
  error?: string | null;
}

interface Exchange {
  question: string;
  answer: string;
  tools: Tool[];
  /** Missing while the turn goes on. */
  outcome?: string;
  error_code?: string | null;
}

type Part =
  | { type: "conversation"; exchanges: Exchange[]; running: { question: string } | null }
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
    const exchange: Exchange = { question: text, answer: "", tools: [] };
    this.exchanges = [...this.exchanges, exchange].slice(-KEPT_EXCHANGES);
    this.hub.changed();
    try {
      await this.follow({ type: "conversation/turn", text, titled: true });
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
    if (!text) return;
    form.reset();
    void this.ask(text);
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
      <form @submit=${(event: SubmitEvent) => this.submit(event)}>
        <input name="text" autocomplete="off" placeholder=${prompt} aria-label=${prompt} />
        ${this.going
          ? html`<button type="button" @click=${() => this.stop()}>${say("Stop")}</button>`
          : nothing}
        <button class="primary" ?disabled=${!this.hub.online}>${say("Send")}</button>
      </form>
    </section>`;
  }
}

function exchangeView({ question, answer, tools, outcome, error_code }: Exchange): TemplateResult {
  const failed = outcome === "error" && error_code !== "cancelled";
  const status = failed ? "failed" : outcome ? "done" : "going";
  return html`<p class="question">${question}</p>
    ${tools.map(
      ({ name, error }) => html`<p class="tool ${error ? "failed" : ""}">${name} ${error}</p>`,
    )}
    ${answer || !outcome ? html`<p class="answer ${status}">${answer}</p>` : nothing}`;
}
