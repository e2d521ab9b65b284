import { type CSSVariablesResolver, createTheme } from "@mantine/core";

const sans = '"Inter Variable", system-ui, sans-serif';

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: { light: 8, dark: 7 },
  fontFamily: sans,
  fontFamilyMonospace: '"JetBrains Mono Variable", ui-monospace, monospace',
  headings: {
    fontFamily: sans,
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.375rem", lineHeight: "1.35" },
      h2: { fontSize: "0.9375rem" },
      h3: { fontSize: "0.875rem" },
    },
  },
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  colors: {
    dark: [
      "#dfe3ec",
      "#c0c6d4",
      "#9ba4b8",
      "#7c869c",
      "#343c4f",
      "#293041",
      "#1f2533",
      "#171c28",
      "#10141d",
      "#0b0e15",
    ],
  },
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 500, fz: "xs", lts: 0, px: 7 } },
    CloseButton: { defaultProps: { "aria-label": "Close" } },
    Menu: { defaultProps: { position: "bottom-end", shadow: "md", withInitialFocusPlaceholder: false } },
    Modal: { styles: { title: { fontWeight: 600, overflowWrap: "anywhere" } } },
    Text: { defaultProps: { size: "sm" } },
    Tooltip: { defaultProps: { openDelay: 300, fz: "xs", events: { hover: true, focus: true, touch: false } } },
  },
});

/** Mantine's own muted and warning colours fall short of the WCAG contrast of 4.5. */
export const themeVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--page": "#f5f6f9",
    "--line": "#e2e5ec",
    "--mantine-color-text": "#1a2030",
    "--mantine-color-dimmed": "#5b6478",
    "--mantine-color-placeholder": "#6b7488",
    "--mantine-color-error": "#c92a2a",
    "--mantine-color-red-text": "#c92a2a",
    "--mantine-color-red-light-color": "#a61e1e",
    "--mantine-color-teal-light-color": "#06603f",
    "--mantine-color-yellow-light-color": "#744a00",
    "--mantine-color-orange-light-color": "#8f3408",
  },
  dark: {
    "--page": "#10141d",
    "--line": "#293041",
    "--mantine-color-placeholder": "#8d97ad",
    "--mantine-color-error": "#ff8787",
    "--mantine-color-gray-light": "#293041",
    "--mantine-color-anchor": "#91a7ff",
  },
});
