export const EXPORT_FORMATS = ["stix2", "misp", "misp-feed"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_KINDS = ["indicator", "group"] as const;
