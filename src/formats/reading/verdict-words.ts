// The words in which files say that a value is not to be blocked.
import type { StatedVerdict } from "../../values/verdicts.ts";

const BENIGN =
  /^(benign|clean|legit(imate)?|harmless|safe|(known[ _-])?good|trusted|no[nt][ _-]?malicious|false[ _-]?positive|fp|(white|allow|safe)[ _-]?list(ed)?|allow(ed)?|permit|accept|pass|direct)$/i;
const MALICIOUS =
  /^(malicious|malware|phishing|(known[ _-])?bad|(black|block|deny)[ _-]?list(ed)?|block(ed)?|deny|drop|reject|true[ _-]?positive|c2|spam|scam)$/i;
const CONTEXT = /^(context(ual)?|info(rmational)?|victim|disputed)$/i;

export const readYesOrNo = (text: string) =>
  /^(1|true|yes|y|wahr|vrai|verdadero)$/i.test(text)
    ? true
    : /^(0|false|no|n|falsch|faux|falso)$/i.test(text)
      ? false
      : undefined;

export function verdictNamed(text: string): StatedVerdict | undefined {
  if (BENIGN.test(text)) return "benign";
  if (CONTEXT.test(text)) return "context";
  return MALICIOUS.test(text) ? "malicious" : undefined;
}

/** Words that show that a harmless thing is only named as the disguise of a harmful one. */
export const speaksOfDisguise = (text: string) =>
  /impersonat|mimic|masquerad|spoof|posing|pose[sd]? as|(?<!no[nt].)malicious|trojani[sz]|backdoored|compromised|infected|fake|disguis|look(ing|.?alike)|resembl|squat/i.test(
    text,
  );

export const CALLED_HARMLESS = "Kept as context, and so off block lists, what the text calls legitimate or a victim.";

/** Such as "Legitimate executable, used for side-loading". */
export const callsHarmless = (remark: string) =>
  /^(\S+\.\w{2,4}\W+)?(a |the )?(legit(imate)?|benign|clean|non-malicious)(?![\w-]|\.\w)/i.test(remark) &&
  !speaksOfDisguise(remark);
