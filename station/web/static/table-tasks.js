// The pictures that a table is asked for, as links on its page.

export function taskLinks(tasks) {
  return tasks.map(({ board, asked, hand }) => {
    const what = hand ? `${hand}'s hand of board ${board}` : `board ${board}`;
    return Object.assign(document.createElement("a"), {
      className: `button picture-task ${asked ? "asked" : ""}`,
      href: `${location.pathname}/pictures/${board}`,
      textContent: asked ? `The director asks for a picture of ${what}` : `Photograph ${what} for the hand record`,
    });
  });
}
