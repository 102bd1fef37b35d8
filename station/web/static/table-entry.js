// One board's result as North builds it up: how it reads, what it scores, and what is sent.

const SIGNS = { C: "♣", D: "♦", H: "♥", S: "♠", NT: "NT" };
const SEATS = { N: "North", E: "East", S: "South", W: "West" };
const VULNERABLE = { None: "Nobody", NS: "N-S", EW: "E-W", All: "Both" };
const SCORES = JSON.parse(document.getElementById("score-card").textContent);

export const tricksNeeded = (entry) => Number(entry.level) + 6;
export const tricksInWords = (tricks) => `${tricks} ${tricks === 1 ? "trick" : "tricks"}`;
const contract = (entry) => `${entry.level}${entry.strain}${entry.double ?? ""}`;

export function markings(board) {
  return `Dealer ${SEATS[board.dealer]} · ${VULNERABLE[board.vulnerability]} vulnerable`;
}

export function contractInWords(entry) {
  if (entry.passed) return "Passed out";
  const doubled = { X: " doubled", XX: " redoubled" }[entry.double] ?? "";
  return `${entry.level}${SIGNS[entry.strain]}${doubled} by ${SEATS[entry.declarer]}`;
}

export function details(entry) {
  if (entry.passed) return "";
  const over = entry.tricks - tricksNeeded(entry);
  const result = over < 0 ? `Down ${-over}` : over ? `Made +${over}` : "Just made";
  const lead = entry.rank ? ` · Lead ${SIGNS[entry.suit]}${entry.rank.replace("T", "10")}` : "";
  return `${result} (${tricksInWords(entry.tricks)})${lead}`;
}

export function score(entry) {
  if (entry.passed) return "No score";
  const [side, other] = "NS".includes(entry.declarer) ? ["N-S", "E-W"] : ["E-W", "N-S"];
  const vulnerable = [side, "Both"].includes(VULNERABLE[entry.board.vulnerability]);
  const points = SCORES[contract(entry)][Number(vulnerable)][entry.tricks];
  return `${points > 0 ? side : other} +${Math.abs(points)}`;
}

// As it would be typed from paper.
export function notation(entry) {
  if (entry.passed) return "passed out";
  const over = entry.tricks - tricksNeeded(entry);
  const lead = entry.rank ? ` ${entry.suit}${entry.rank}` : "";
  return `${contract(entry)} ${entry.declarer} ${over > 0 ? `+${over}` : over || "="}${lead}`;
}
