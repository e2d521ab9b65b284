export { defang } from "../../../src/values/indicators/defang.ts";
