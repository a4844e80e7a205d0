// Unpublished edits of the live rules. They outlast a reload, but not the tab, and are only ever shown to their author.

const DRAFT = `headgate-draft:${location.pathname}`;

export const dropDraft = () => sessionStorage.removeItem(DRAFT);

export function loadDraft(author) {
  const kept = JSON.parse(sessionStorage.getItem(DRAFT));
  return kept?.author === author ? kept : { author, text: '', percent: 100, start: '', end: '', base: null };
}

export const keepDraft = draft => sessionStorage.setItem(DRAFT, JSON.stringify(draft));
