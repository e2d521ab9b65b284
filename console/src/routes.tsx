// A new first segment must also be listed in src/api/console/pages.ts.

import { createBrowserRouter, Navigate, type RouteObject } from "react-router";
import { Owners } from "./accounts/Owners.tsx";
import { AccountPage } from "./accounts/sign-in/AccountPage.tsx";
import { SignInSettings } from "./accounts/sign-in/SignInSettings.tsx";
import { Users } from "./accounts/Users.tsx";
import { AlertPage } from "./alerts/AlertPage.tsx";
import { AlertsPage } from "./alerts/AlertsPage.tsx";
import { Channels } from "./alerts/Channels.tsx";
import { Inbox } from "./alerts/Inbox.tsx";
import { Watches } from "./alerts/Watches.tsx";
import { AuditPage, AuditTrail } from "./audit/AuditPage.tsx";
import { BlockListPage } from "./block-lists/BlockListPage.tsx";
import { BlockListsPage } from "./block-lists/BlockListsPage.tsx";
import { CatalogPage } from "./catalog/CatalogPage.tsx";
import { Exclusions } from "./exclusions/Exclusions.tsx";
import { FeedPage } from "./feeds/FeedPage.tsx";
import { FeedsPage } from "./feeds/FeedsPage.tsx";
import { HomePage } from "./home/HomePage.tsx";
import { HuntPage } from "./hunt/HuntPage.tsx";
import { ImportPage } from "./imports/ImportPage.tsx";
import { ImportsPage } from "./imports/ImportsPage.tsx";
import { NewImport } from "./imports/NewImport.tsx";
import { KINDS } from "./items/item.ts";
import { ListPage } from "./items/list/ListPage.tsx";
import { MispEventLink } from "./items/MispEventLink.tsx";
import { ItemPage } from "./items/page/ItemPage.tsx";
import { SearchPage } from "./lookup/SearchPage.tsx";
import { LabelsPage } from "./metadata/LabelsPage.tsx";
import { TagPage } from "./metadata/TagPage.tsx";
import { TagsPage } from "./metadata/TagsPage.tsx";
import { ProfilePage } from "./profiles/ProfilePage.tsx";
import { ReferencePage } from "./reference/ReferencePage.tsx";
import { Gate } from "./session/Gate.tsx";
import { WithRecoveryCodes } from "./session/RecoveryCodes.tsx";
import { Welcome } from "./session/Welcome.tsx";
import { Settings } from "./settings/Settings.tsx";
import { AdminPage } from "./shell/AdminPage.tsx";
import { NeedsInstanceAdmin, NeedsRole } from "./shell/NotAllowed.tsx";
import { Crashed, NotFound } from "./shell/NotFound.tsx";
import { AgeingPage } from "./sources/AgeingPage.tsx";
import { DisputedPage } from "./sources/DisputedPage.tsx";
import { SourceReportPage } from "./sources/SourceReportPage.tsx";
import { TrafficPage } from "./traffic/TrafficPage.tsx";
import { Types } from "./types/Types.tsx";
import { WarningListsPage } from "./warning-lists/WarningListsPage.tsx";

const administration: RouteObject = {
  path: "admin",
  Component: AdminPage,
  children: [
    { index: true, element: <Navigate to="users" replace /> },
    { path: "users", Component: Users },
    { path: "owners", Component: Owners },
    { path: "sign-in", Component: SignInSettings },
    { path: "settings", Component: Settings },
    { path: "exclusions", Component: Exclusions },
    { path: "types", Component: Types },
    { path: "audit", element: <AuditTrail path="/admin/audit" /> },
  ],
};

const pages: RouteObject[] = [
  { index: true, Component: HomePage },
  { path: "search", Component: SearchPage },
  { path: "hunt", Component: HuntPage },
  ...KINDS.flatMap((kind) => [
    { path: `${kind}s`, element: <ListPage key={kind} kind={kind} /> },
    { path: `${kind}s/:id`, Component: ItemPage },
  ]),
  { path: "groups/:id/profile", Component: ProfilePage },
  ...["events/:id", "events/view/:id"].map((path) => ({ path, Component: MispEventLink })),
  { path: "disputed", Component: DisputedPage },
  { path: "ageing", Component: AgeingPage },
  { path: "source-report", Component: SourceReportPage },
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
  {
    path: "alerts",
    Component: AlertsPage,
    children: [
      { index: true, Component: Inbox },
      { path: "watches", Component: Watches },
      { path: "channels", Component: Channels },
    ],
  },
  { path: "alerts/:id", Component: AlertPage },
  { path: "traffic", Component: TrafficPage },
  { path: "feeds", Component: FeedsPage },
  { path: "feeds/:name", Component: FeedPage },
  { path: "catalog", Component: CatalogPage },
  { path: "block-lists", Component: BlockListsPage },
  { path: "block-lists/:name", Component: BlockListPage },
  { path: "warning-lists", Component: WarningListsPage },
  { element: <NeedsRole needed="admin" />, children: [{ path: "audit", Component: AuditPage }] },
  { Component: NeedsInstanceAdmin, children: [administration] },
  { path: "account", Component: AccountPage },
  { path: "reference", Component: ReferencePage },
  { path: "*", element: <NotFound /> },
];

export const router = createBrowserRouter([
  {
    Component: WithRecoveryCodes,
    children: [
      { path: "/welcome", Component: Welcome },
      { path: "/", Component: Gate, ErrorBoundary: Crashed, children: [{ ErrorBoundary: Crashed, children: pages }] },
    ],
  },
]);
