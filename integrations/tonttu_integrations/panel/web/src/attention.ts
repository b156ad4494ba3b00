/** What waits for someone: requests for approval, notices, work in progress, and new devices. */

import { type TemplateResult, html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { type Approval, type Find, type Hub, type Notice, domainOf, nameOf } from "./hub";
import { say } from "./words";

function noticeView({ title, source, message, cure }: Notice): TemplateResult {
  return html`<li><b>${title ?? source}</b> ${message} <i>${cure}</i></li>`;
}

function approvalView(hub: Hub, { id, text }: Approval): TemplateResult {
  const answer = (approve: boolean) => () =>
    hub.send({
      type: "call_service",
      domain: "approval",
      service: "resolve",
      service_data: { id, approve },
    });
  return html`<li>
    <p>${text}</p>
    <button class="primary" @click=${answer(true)}>${say("Approve")}</button>
    <button @click=${answer(false)}>${say("Refuse")}</button>
  </li>`;
}

function findView(hub: Hub, find: Find): TemplateResult {
  const accept = (event: SubmitEvent) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target as HTMLFormElement));
    void hub.send({ type: "discovery/accept", find_id: find.id, values });
  };
  const ignore = () => hub.send({ type: "discovery/ignore", find_id: find.id });
  return html`<li>
    <form aria-label=${find.title} @submit=${accept}>
      <span class="name"><b>${find.title}</b> ${find.integration} · ${find.host}</span>
      ${find.needs.map(
        (need) => html`<input
          name=${need.key}
          type=${need.secret ? "password" : "text"}
          placeholder=${need.label}
          aria-label=${need.label}
          required
        />`,
      )}
      <button class="primary">${say("Accept")}</button>
      <button type="button" @click=${ignore}>${say("Ignore")}</button>
    </form>
  </li>`;
}

export function attentionView(hub: Hub): TemplateResult {
  // An instance that has failed has a notice, which says the same.
  const busy = Object.values(hub.entities).filter(
    (entity) =>
      domainOf(entity) === "integration" &&
      ["starting", "running"].includes(entity.state) &&
      entity.attributes.detail,
  );
  const notices = html`<ul class="notices" aria-label=${say("Notices")}>
    ${hub.notices.map(noticeView)}
    ${busy.map((one) => html`<li><b>${nameOf(one)}</b> ${one.attributes.detail}</li>`)}
  </ul>`;
  const finds = html`<section class="card" aria-label=${say("Found on the network")}>
    <h2>${say("Found on the network")}</h2>
    <ul>${repeat(hub.finds, (find) => find.id, (find) => findView(hub, find))}</ul>
  </section>`;
  const approvals = html`<section class="card approvals" aria-label=${say("Waiting for approval")}>
    <h2>${say("Waiting for approval")}</h2>
    <ul>${repeat(hub.approvals, (one) => one.id, (one) => approvalView(hub, one))}</ul>
  </section>`;
  return html`${hub.approvals.length ? approvals : nothing}
  ${hub.notices.length || busy.length ? notices : nothing}
  ${hub.finds.length ? finds : nothing}`;
}
