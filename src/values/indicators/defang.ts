const bracketDots = (text: string) => text.replaceAll(".", "[.]");

const defangAddress = (address: string) => (address.includes(".") ? bracketDots(address) : address.replace(":", "[:]"));

/** Defangs every URL in a text. */
export function defangUrls(text: string): string {
  return text.replace(/([a-z][a-z\d+.-]{0,30}):\/\/([^/?#\s]*)/gi, (_all, scheme: string, host: string) => {
    const masked = scheme.replace(/http/i, "hxxp").replace(/ftp/i, "fxp");
    return `${masked}${masked === scheme ? "[:]" : ":"}//${bracketDots(host)}`;
  });
}

const byType: Record<string, (value: string) => string> = {
  Address: defangAddress,
  CIDR: defangAddress,
  Host: bracketDots,
  EmailAddress: (address) => bracketDots(address).replace("@", "[@]"),
};

/** The value in a form that no chat, mail or terminal turns into a link. */
export const defang = (type: string, value: string) =>
  (Object.hasOwn(byType, type) ? byType[type]?.(value) : undefined) ?? defangUrls(value);

/** Defangs whatever in a text could be taken for a link: a URL, a name with dots, an IPv4 address or a network path. */
export const defangText = (text: string) =>
  defangUrls(text)
    .replaceAll("[[.]]", "[.]")
    .replace(/(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\d)/g, bracketDots)
    .replace(/(?<=[\p{L}\p{N}\p{M}\p{So}_-])[.。．｡](?=\p{L}[\p{L}\p{M}-])/gu, "[.]")
    .replace(/\b(mailto|tel|sms|callto|javascript|data|file):(?=\S)/gi, "$1[:]")
    .replace(/(?<!\S)\\\\(?=\w)/g, "\\[\\]");
