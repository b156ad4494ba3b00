/** The page. It is drawn again from what the hub has told, at most once a frame. */

import { type TemplateResult, html, nothing, render } from "lit";
import { attentionView } from "./attention";
import { Chat } from "./chat";
import { Hub } from "./hub";
import { roomsView } from "./rooms";
import { say, setLanguage } from "./words";

async function signOut(): Promise<void> {
  await fetch("/auth/logout", { method: "POST" });
  location.assign("/login");
}

function page(hub: Hub, chat: Chat): TemplateResult {
  const reload = () =>
    hub.send({ type: "call_service", domain: "homeassistant", service: "reload_all" });
  const dismiss = html`<button @click=${() => hub.tell({ problem: "" })}>${say("Dismiss")}</button>`;
  const alert = hub.online ? hub.problem : say("Trying to reach the hub…");
  return html`<header>
      <img src="/panel/icon.svg" alt="" />
      <h1>${hub.name}</h1>
      <span class="user">${hub.user.name}</span>
      ${hub.may("owner")
        ? html`<button @click=${reload}>${say("Reload settings")}</button>`
        : nothing}
      <button @click=${signOut}>${say("Sign out")}</button>
    </header>
    <main>
      ${hub.may("child")
        ? html`<div class="home" ?inert=${!hub.online}>${attentionView(hub)} ${roomsView(hub)}</div>`
        : nothing}
      ${chat.view()}
    </main>
    ${alert ? html`<p role="alert">${alert} ${hub.online ? dismiss : nothing}</p>` : nothing}`;
}

async function main(): Promise<void> {
  let draw = () => {};
  let frame = 0;
  const changed = () => {
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw();
    });
  };
  setLanguage(navigator.language);
  const hub = await Hub.open(changed);
  const chat = new Chat(hub);
  draw = () => render(page(hub, chat), document.body);
  draw();
}

main().catch(() => location.assign("/login"));
