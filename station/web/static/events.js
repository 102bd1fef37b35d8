// Listens to one of the station's event streams, and opens it again whenever it has died.

const SILENCE_MS = 40000; // The station sends something every 15 seconds.
const GRACE_MS = 2500;

/**
 * `address` is a function, asked at each connection. `onData(data, id)` gets every message, `onContact` hears
 * whether the station can be reached, and `onError(refused)` hears of each break as it happens.
 *
 * A browser allows six connections to one host, and a player opens a tab at every table, so a hidden page
 * gives its stream up unless `whileHidden`. Returns a function that tries again if the stream was refused.
 */
export function listen(address, { onData, onContact, onError = () => {}, whileHidden = false }) {
  let source, watchdog;
  function heard() {
    clearTimeout(watchdog);
    watchdog = setTimeout(open, SILENCE_MS);
  }
  function close() {
    source?.close();
    clearTimeout(watchdog);
  }
  function open() {
    close();
    if (document.hidden && !whileHidden) return;
    heard();
    source = new EventSource(address());
    source.addEventListener("beat", heard);
    source.onopen = () => onContact(true);
    source.onmessage = (event) => {
      heard();
      onContact(true);
      onData(JSON.parse(event.data), event.lastEventId);
    };
    source.onerror = () => {
      onError(source.readyState === EventSource.CLOSED);
      setTimeout(() => onContact(source.readyState === EventSource.OPEN), GRACE_MS);
    };
  }
  open();
  if (!whileHidden) document.addEventListener("visibilitychange", open);
  addEventListener("online", open);
  addEventListener("pagehide", close);
  addEventListener("pageshow", (event) => event.persisted && open());
  return () => source?.readyState === EventSource.CLOSED && open();
}
