// Numbers, items and rules in plain words. The user's text enters the page only as text nodes.
"use strict";

const NOUN = { rules: "rule", itemsets: "itemset", concepts: "concept", terms: "term", model: "rule" }[about.kind];
const forms = new Map(about.columns);
const rows = savedRows.map((values) => Object.fromEntries(about.columns.map(([name], at) => [name, values[at]])));

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function amount(value) {
  if (value === null) return "";
  if (value !== 0 && Math.abs(value) < 1e-5) return value.toExponential(1);
  return (Math.abs(value) >= 100 ? WHOLE : SMALL).format(value);
}

// What falls just short of certain must not round up to it.
const percent = (value) => (value === null ? "" : value > 0.999 && value < 1 ? ">99.9%" : `${amount(100 * value)}%`);
const counted = (number, noun = NOUN) => `${amount(number)} ${noun}${number === 1 ? "" : "s"}`;
const firstOf = (shown, all, noun = NOUN) => `${shown < all ? `The first ${amount(shown)} of ` : ""}${counted(all, noun)}`;

// A member of a set is a name, or a name and a degree.
const graded = (member) => (Array.isArray(member) ? member : [member, 1]);

function memberText(member) {
  const [name, degree] = graded(member);
  return degree === 1 ? `${name}` : `${name} (${amount(degree)})`;
}

function chips(members, separator = " ") {
  const list = element("span", {});
  members.forEach((member, at) => list.append(at ? separator : "", element("span", { className: "item" }, memberText(member))));
  return list;
}

const isNegative = (rule) => rule.sign === "negative";

function ruleSentence(rule) {
  const condition = rule.antecedent.length ? ["If ", chips(rule.antecedent, " and "), ", then "] : ["In general, "];
  const outcome = element("span", { className: "then" }, chips(rule.consequent, " and "));
  return [...condition, isNegative(rule) ? element("strong", {}, "not ") : "", outcome];
}

function ruleEvidence(rule) {
  if (rule.confidence == null) return "";
  const cases = rule.antecedent_count == null ? "cases" : counted(rule.antecedent_count, "case");
  const lift = rule.lift == null ? "" : `, ${amount(rule.lift)} times as often as usual`;
  return `Holds in ${percent(rule.confidence)} of ${cases}${lift}.`;
}

const MEANINGS = new Map([
  ["support", "The share of all transactions that it covers."],
  ["confidence", "How often the outcome holds where the conditions do."],
  ["lift", "How many times as often the outcome holds there as everywhere. 1 means no link."],
  ["leverage", "The support, less what chance would give. It is high for rules that are both common and strong."],
  ["utility", "What its items are worth, in the transactions that hold them all."],
  ["share", "Its part of all positive utility."],
  ...(about.kind === "model" ? [["weight", "How much the rule counts for its class."]] : []),
  ...(about.kind === "terms" ? [["a, b, c, d", "The degree rises from a to b, is 1 up to c, and falls to 0 at d. A blank is an open end."]] : []),
]);
