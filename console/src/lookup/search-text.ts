import { useLocation, useNavigate, useSearchParams } from "react-router";
import { withQuery } from "../api/http.ts";

const LONGEST_IN_ADDRESS = 1000;

/** What is being searched for. A pasted page is too long for the address, so it travels in the history entry. */
export function useSearch(): [text: string, search: (text: string) => void] {
  const navigate = useNavigate();
  const pasted: unknown = useLocation().state;
  const inAddress = useSearchParams()[0].get("q");
  function search(text: string) {
    const q = text.trim();
    if (q.length > LONGEST_IN_ADDRESS) navigate("/search", { state: q });
    else navigate(withQuery("/search", { q }));
  }
  return [inAddress ?? (typeof pasted === "string" ? pasted : ""), search];
}
