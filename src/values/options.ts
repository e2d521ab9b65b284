/**
 * Names an option inside a message, by its name in the API: `dateOrder`, or `format=html` with a value.
 * Each front end puts that in its own words, so only the command line knows that it is a flag.
 */
export const option = (name: string, value?: string) => `\`${value === undefined ? name : `${name}=${value}`}\``;
