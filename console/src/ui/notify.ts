import { notifications } from "@mantine/notifications";
import { messageOf } from "../api/http.ts";

export function notifyDone(message: string): void {
  notifications.show({ message, color: "teal", withBorder: true, role: "status" });
}

/** For something that was done only in part. It stays until it is closed. */
export function notifyCaveat(message: string): void {
  notifications.show({ message, color: "yellow", withBorder: true, role: "status", autoClose: false });
}

export function notifyFailure(error: unknown): void {
  notifications.show({
    title: "That did not work",
    message: messageOf(error),
    color: "red",
    withBorder: true,
    autoClose: 15_000,
  });
}
