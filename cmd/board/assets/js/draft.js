// A plan that is being edited. It is {revision, base, plan}: the plan as typed,
// and the one that it started from. It outlives a refusal, and a reload of the tab.

const LISTS = ['scope', 'checks', 'acceptance', 'needs'];
const drafts = new Map();

const same = (a, b) => JSON.stringify(a ?? '') === JSON.stringify(b ?? '');
const fresh = ({revision, plan}) => ({revision, base: plan, plan: structuredClone(plan)});

// tidy returns a plan without the blank entries and fields that editing leaves.
export const tidy = plan => ({...plan, deliverables: plan.deliverables.map(d => Object.fromEntries(Object.keys(d).sort()
  .map(field => [field, LISTS.includes(field) ? d[field].filter(entry => entry.trim()) : d[field]])
  .filter(([, value]) => value != null && value.length !== 0)))});

export const edited = draft => !same(tidy(draft.plan), tidy(draft.base));

// draftOf returns the draft of a proposal. One with no edits follows the server.
export function draftOf(proposal) {
  let draft = drafts.get(proposal.task) ?? JSON.parse(sessionStorage.getItem(proposal.task) ?? 'null');
  if (!draft || draft.revision !== proposal.revision && !edited(draft)) draft = fresh(proposal);
  drafts.set(proposal.task, draft);
  return draft;
}

export function drop(task) {
  drafts.delete(task);
  sessionStorage.removeItem(task);
}

addEventListener('pagehide', () => drafts.forEach((draft, task) => sessionStorage.setItem(task, JSON.stringify(draft))));

// merge takes each field from mine if that changed it, and otherwise from theirs.
const merge = (base = {}, mine, theirs) => Object.fromEntries(Object.keys({...theirs, ...mine})
  .map(field => [field, same(mine[field], base[field]) ? theirs[field] : mine[field]]).filter(([, value]) => value != null));

// rebase makes a draft's edits to a newer proposal, field by field. Where both changed one, the draft wins.
export function rebase(draft, proposal) {
  const [base, mine, theirs] = [draft.base, draft.plan, structuredClone(proposal.plan)].map(tidy);
  const find = (plan, id) => plan.deliverables.find(d => d.id === id);
  const kept = theirs.deliverables.filter(d => find(mine, d.id) || !find(base, d.id));
  const deliverables = [
    ...kept.map(d => find(mine, d.id) ? merge(find(base, d.id), find(mine, d.id), d) : d),
    ...mine.deliverables.filter(d => !find(theirs, d.id) && !same(d, find(base, d.id))),
  ];
  Object.assign(draft, fresh(proposal), {plan: {...merge(base, mine, theirs), deliverables}});
}

// ordered returns a plan's deliverables, each after those that it needs. A need that is gone, or closes a cycle, is left out.
export function ordered(plan) {
  const all = new Map(plan.deliverables.map(d => [d.id, d])), seen = new Set(), placed = new Map();
  const visit = d => {
    if (!d || seen.has(d)) return;
    seen.add(d);
    d.needs?.forEach(need => visit(all.get(need)));
    placed.set(d.id, {...d, name: d.id, needs: d.needs?.filter(need => placed.has(need)) ?? []});
  };
  plan.deliverables.forEach(visit);
  return [...placed.values()];
}
