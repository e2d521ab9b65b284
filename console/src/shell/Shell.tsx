import { AppShell, Burger, Button, Group, ScrollArea } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { Link, Outlet, ScrollRestoration, useLocation } from "react-router";
import { Bell } from "../alerts/Bell.tsx";
import { InOwner } from "../session/owner.tsx";
import { Brand } from "./Brand.tsx";
import { useChosenOwner } from "./chosen-owner.ts";
import { useFreshPages } from "./fresh-pages.ts";
import { Navigation } from "./Navigation.tsx";
import { NotFound } from "./NotFound.tsx";
import { Outage } from "./Outage.tsx";
import { OwnerSwitch } from "./OwnerSwitch.tsx";
import { SearchBox } from "./SearchBox.tsx";
import { UserMenu } from "./UserMenu.tsx";

const NAVIGATION_WIDTH = 224;

export function Shell() {
  const [isOpen, { toggle, close }] = useDisclosure();
  const { owner, outOfReach } = useChosenOwner();
  const { pathname, search } = useLocation();
  useFreshPages();
  return (
    <InOwner owner={owner}>
      <AppShell
        header={{ height: { base: 100, xs: 56 } }}
        navbar={{ width: NAVIGATION_WIDTH, breakpoint: "md", collapsed: { mobile: !isOpen } }}
        padding={{ base: "sm", sm: "lg" }}
      >
        <AppShell.Header>
          <Button
            className="skip-link"
            pos="absolute"
            top={10}
            left={10}
            style={{ zIndex: 1 }}
            onClick={() => document.querySelector("main")?.focus()}
          >
            Skip to the content
          </Button>
          <div className="header-bar">
            <Burger
              opened={isOpen}
              onClick={toggle}
              hiddenFrom="md"
              size="sm"
              aria-label="Navigation"
              aria-expanded={isOpen}
            />
            <Group w={{ md: NAVIGATION_WIDTH - 8 }} flex="none" visibleFrom="sm">
              <Link to="/" style={{ color: "inherit", textDecoration: "none" }}>
                <Brand />
              </Link>
            </Group>
            <SearchBox />
            <Group className="header-menus" gap="xs" justify="end" wrap="nowrap">
              <Bell />
              <OwnerSwitch />
              <UserMenu />
            </Group>
          </div>
        </AppShell.Header>
        <AppShell.Navbar aria-label="Sections" className={isOpen ? undefined : "folded"}>
          <ScrollArea p="xs">
            <Navigation onFollow={close} />
          </ScrollArea>
        </AppShell.Navbar>
        <AppShell.Main tabIndex={-1} data-address={pathname + search}>
          <Outage />
          {outOfReach ? (
            <NotFound>The owner “{outOfReach}” does not exist, or you are not a member of it.</NotFound>
          ) : (
            <Outlet key={owner.id} />
          )}
        </AppShell.Main>
      </AppShell>
      {/* Every page that is loaded afresh has the key "default". */}
      <ScrollRestoration getKey={({ key, pathname }) => key + pathname} />
    </InOwner>
  );
}
