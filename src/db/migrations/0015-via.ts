// The owners on other servers that an item came through.

export const viaMigration = `
alter table item add column via text;
`;
