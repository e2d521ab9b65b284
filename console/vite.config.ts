import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/console/",
  plugins: [react()],
  // The server puts a fresh nonce in its place for each request.
  html: { cspNonce: "NONCE_PLACEHOLDER" },
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // These know light-dark(). Its rewriting for older browsers does not follow Mantine's colour scheme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 1000,
    // These libraries change seldom, so a browser keeps them when the console itself is upgraded.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [{ name: "react", test: /node_modules.(react|react-dom|react-router|scheduler)[/\\]/ }],
        },
      },
    },
    reportCompressedSize: false,
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
  },
});
