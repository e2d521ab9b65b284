import { ActionIcon, Button, type ButtonProps, Tooltip } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import {
  IconCheck,
  IconCopy,
  IconDownload,
  IconPencil,
  IconPlus,
  IconTrash,
  type TablerIcon,
} from "@tabler/icons-react";
import type { Ref } from "react";
import { OwnerLink } from "./OwnerLink.tsx";

interface IconButtonProps {
  label: string;
  icon: TablerIcon;
  onClick(): void;
  ref?: Ref<HTMLButtonElement>;
  loading?: boolean;
}

export function IconButton({ label, icon: Icon, ...rest }: IconButtonProps) {
  return (
    <Tooltip label={label} maw={360} multiline>
      <ActionIcon aria-label={label} c="dimmed" size={26} flex="none" {...rest}>
        <Icon size={16} aria-hidden />
      </ActionIcon>
    </Tooltip>
  );
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const { copy, copied } = useClipboard();
  return (
    <IconButton label={copied ? "Copied" : label} icon={copied ? IconCheck : IconCopy} onClick={() => copy(text)} />
  );
}

type ActionProps = ButtonProps & { icon?: TablerIcon; onClick?(): void };

/** The main action of a page. */
export const MainButton = ({ icon: Icon = IconPlus, ...rest }: ActionProps) => (
  <Button leftSection={<Icon size={16} aria-hidden />} {...rest} />
);

/** An action of a panel or of a selection. */
export const SmallButton = (props: ActionProps) => <MainButton size="xs" px={10} variant="default" {...props} />;

export const LinkButton = ({ icon: Icon = IconPlus, ...rest }: ActionProps & { to: string }) => (
  <Button component={OwnerLink} leftSection={<Icon size={16} aria-hidden />} {...rest} />
);

export const DownloadButton = ({ href, ...rest }: ButtonProps & { href: string }) => (
  <Button
    component="a"
    href={href}
    download
    variant="default"
    leftSection={<IconDownload size={16} aria-hidden />}
    {...rest}
  />
);

/** The two buttons at the end of a row. */
export const EditAndRemove = ({ name, edit, remove }: { name: string; edit(): void; remove(): void }) => (
  <>
    <IconButton label={`Edit ${name}`} icon={IconPencil} onClick={edit} />
    <IconButton label={`Remove ${name}`} icon={IconTrash} onClick={remove} />
  </>
);
