// A new first segment must also be listed in src/http/console/pages.ts.
import { createBrowserRouter, Navigate, type RouteObject } from "react-router";
import { AdminPage } from "./admin/AdminPage.tsx";
import { Exclusions } from "./admin/Exclusions.tsx";
import { Owners } from "./admin/Owners.tsx";
import { Settings } from "./admin/Settings.tsx";
import { Types } from "./admin/Types.tsx";
import { Users } from "./admin/Users.tsx";
import { AuditPage, AuditTrail } from "./audit/AuditPage.tsx";
import { BlockListsPage } from "./block-lists/BlockListsPage.tsx";
import { WarningListsPage } from "./block-lists/WarningListsPage.tsx";
import { HomePage } from "./home/HomePage.tsx";
import { FeedPage } from "./intake/FeedPage.tsx";
import { FeedsPage } from "./intake/FeedsPage.tsx";
import { ImportPage } from "./intake/ImportPage.tsx";
import { ImportsPage } from "./intake/ImportsPage.tsx";
import { NewImport } from "./intake/NewImport.tsx";
import { KINDS } from "./items/item.ts";
import { ListPage } from "./items/list/ListPage.tsx";
import { ItemPage } from "./items/page/ItemPage.tsx";
import { LabelsPage } from "./markings/LabelsPage.tsx";
import { TagPage } from "./markings/TagPage.tsx";
import { TagsPage } from "./markings/TagsPage.tsx";
import { ReferencePage } from "./reference/ReferencePage.tsx";
import { SearchPage } from "./search/SearchPage.tsx";
import { Gate } from "./session/Gate.tsx";
import { Welcome } from "./session/Welcome.tsx";
import { NeedsInstanceAdmin, NeedsRole } from "./shell/NotAllowed.tsx";
import { Crashed, NotFound } from "./shell/NotFound.tsx";

const administration: RouteObject = {
  path: "admin",
  Component: AdminPage,
  children: [
    { index: true, element: <Navigate to="users" replace /> },
    { path: "users", Component: Users },
    { path: "owners", Component: Owners },
    { path: "settings", Component: Settings },
    { path: "exclusions", Component: Exclusions },
    { path: "types", Component: Types },
    { path: "audit", element: <AuditTrail path="/admin/audit" /> },
  ],
};

const pages: RouteObject[] = [
  { index: true, Component: HomePage },
  { path: "search", Component: SearchPage },
  ...KINDS.flatMap((kind) => [
    { path: `${kind}s`, element: <ListPage key={kind} kind={kind} /> },
    { path: `${kind}s/:id`, Component: ItemPage },
  ]),
  { path: "tags", Component: TagsPage },
  { path: "tags/:name", Component: TagPage },
  { path: "labels", Component: LabelsPage },
  {
    element: <NeedsRole needed="editor" />,
    children: [
      { path: "imports", Component: ImportsPage },
      { path: "imports/new", Component: NewImport },
      { path: "imports/:id", Component: ImportPage },
    ],
  },
  { path: "feeds", Component: FeedsPage },
  { path: "feeds/:name", Component: FeedPage },
  { path: "block-lists", Component: BlockListsPage },
  { path: "warning-lists", Component: WarningListsPage },
  { element: <NeedsRole needed="admin" />, children: [{ path: "audit", Component: AuditPage }] },
  { Component: NeedsInstanceAdmin, children: [administration] },
  { path: "reference", Component: ReferencePage },
  { path: "*", element: <NotFound /> },
];

export const router = createBrowserRouter([
  { path: "/welcome", Component: Welcome },
  { path: "/", Component: Gate, ErrorBoundary: Crashed, children: [{ ErrorBoundary: Crashed, children: pages }] },
]);
