/**
 * The type of an answer, with some fields as wide as the first release declared them. Programs that build such
 * values themselves, as a test double does, keep compiling.
 */
export type Widened<Answer, Fields> = Omit<Answer, keyof Fields> & Fields;
