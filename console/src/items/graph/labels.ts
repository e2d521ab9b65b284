// What a node is called on the canvas, where there is room for about two dozen characters.

const LONGEST = 26;

/** The middle is cut, since two hosts or two URLs often differ only at one end. */
function shortened(text: string): string {
  const characters = [...text];
  if (characters.length <= LONGEST) return text;
  return `${characters.slice(0, LONGEST / 2).join("")}…${characters.slice(1 - LONGEST / 2).join("")}`;
}

/** Two lines: the name, and the type with any verdict that is not the usual one. */
export function nodeLabel(name: string, type: string, verdict = "malicious"): string {
  const what = verdict === "malicious" ? type : `${type} (${verdict})`;
  return `${shortened(name.replace(/^hxxps?:\/\//, "").replace(/\s+/g, " "))}\n${what}`;
}
