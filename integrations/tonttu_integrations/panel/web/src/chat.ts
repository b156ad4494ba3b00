/** A conversation, each answer shown as it arrives. */

import { type TemplateResult, html, nothing } from "lit";
import { type Hub, messageOf } from "./hub";
import { say } from "./words";

type Part =
  | { type: "text" | "reasoning"; text: string }
  | { type: "tool_started"; id: string; name: string }
  | { type: "tool_finished"; id: string; error: string | null }
  | { type: "done"; conversation_id: string; outcome: string };

interface Exchange {
  question: string;
  answer: string;
  tools: Map<string, { name: string; error?: string | null }>;
  status: "going" | "done" | "failed";
  /** Ends the turn at the hub. */
  cancel?: () => Promise<void>;
}

const KEPT_EXCHANGES = 200;

export class Chat {
  private exchanges: Exchange[] = [];
  private conversationId: string | null = null;

  constructor(private readonly hub: Hub) {
    hub.connection.addEventListener("disconnected", () => {
      this.end("failed", say("The connection was lost."));
    });
  }

  private get going(): Exchange | undefined {
    return this.exchanges.findLast((exchange) => exchange.status === "going");
  }

  private async ask(text: string): Promise<void> {
    this.end("done");
    const exchange: Exchange = { question: text, answer: "", tools: new Map(), status: "going" };
    this.exchanges = [...this.exchanges, exchange].slice(-KEPT_EXCHANGES);
    this.hub.changed();
    try {
      exchange.cancel = await this.hub.connection.subscribeMessage(
        (part: Part) => exchange === this.going && this.take(exchange, part),
        { type: "conversation/turn", text, conversation_id: this.conversationId },
        { resubscribe: false },
      );
      if (exchange !== this.going) release(exchange);
    } catch (error) {
      if (exchange === this.going) this.end("failed", messageOf(error));
    }
  }

  private take(exchange: Exchange, part: Part): void {
    if (part.type === "text") exchange.answer += part.text;
    if (part.type === "tool_started") exchange.tools.set(part.id, { name: part.name });
    if (part.type === "tool_finished") {
      Object.assign(exchange.tools.get(part.id) ?? {}, { error: part.error });
    }
    if (part.type === "done") {
      this.conversationId = part.conversation_id;
      this.end(part.outcome === "error" ? "failed" : "done");
    }
    this.hub.changed();
  }

  private end(status: Exchange["status"], remark = ""): void {
    const exchange = this.going;
    if (!exchange) return;
    exchange.status = status;
    exchange.answer = `${exchange.answer}\n${remark}`.trim();
    release(exchange);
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

  view(): TemplateResult {
    const prompt = say("Ask, or give a command");
    return html`<section class="card chat" aria-label=${say("Chat")}>
      <div class="scroller">
        <div role="log" aria-busy=${Boolean(this.going)}>
          ${this.exchanges.map(exchangeView)}
          ${this.exchanges.length ? nothing : html`<img src="/panel/icon.svg" alt="" />`}
        </div>
      </div>
      <form @submit=${(event: SubmitEvent) => this.submit(event)}>
        <input name="text" autocomplete="off" placeholder=${prompt} aria-label=${prompt} />
        ${this.going
          ? html`<button type="button" @click=${() => this.end("done")}>${say("Stop")}</button>`
          : nothing}
        <button class="primary" ?disabled=${!this.hub.online}>${say("Send")}</button>
      </form>
    </section>`;
  }
}

function release(exchange: Exchange): void {
  // The hub ends a finished turn's subscription itself, and then refuses this.
  exchange.cancel?.().catch(() => {});
}

function exchangeView({ question, answer, tools, status }: Exchange): TemplateResult {
  return html`<p class="question">${question}</p>
    ${[...tools.values()].map(
      ({ name, error }) => html`<p class="tool ${error ? "failed" : ""}">${name} ${error}</p>`,
    )}
    ${answer || status === "going" ? html`<p class="answer ${status}">${answer}</p>` : nothing}`;
}
