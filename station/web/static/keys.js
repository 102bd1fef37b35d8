/** Makes an idempotency key. crypto.randomUUID needs HTTPS, which a hall's network does not have. */
export function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");
}
