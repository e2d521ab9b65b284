/** For use inside a larger pattern, which must ignore case. */
export const UUID_PATTERN = "[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}";

const [ANY_UUID, WHOLE_UUID] = [new RegExp(UUID_PATTERN, "i"), new RegExp(`^${UUID_PATTERN}$`, "i")];

export const isUuid = (text: string) => WHOLE_UUID.test(text);

export const holdsUuid = (text: string) => ANY_UUID.test(text);
