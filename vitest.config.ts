import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { projects: [{ test: { name: "unit", include: ["test/{model,formats}/**/*.test.ts"] } }] },
});
