import { useState } from "preact/hooks";
import { utcDay } from "./format.ts";

interface Props {
  title: string;
  /** One for each day. `null` is a day without a figure. */
  points: { at: number; value: number | null }[];
  render(value: number): string;
}

export function Plot({ title, points, render }: Props) {
  const [pointed, setPointed] = useState<number>();
  const most = Math.max(...points.map(({ value }) => value ?? 0));
  const lines = points.map(({ at, value }) => `${utcDay(at)}: ${value === null ? "none" : render(value)}`);
  const share = (part: number, of: number) => `${(100 * part) / (of || 1)}%`;
  return (
    <figure class="panel plot">
      <figcaption>
        <b>{title}</b>
        <span class="soft">
          {pointed === undefined ? most > 0 && `peak ${render(most)}` : lines[pointed]}
        </span>
      </figcaption>
      <svg
        role="img"
        aria-label={`${title}. ${lines.join(", ")}`}
        onPointerLeave={() => setPointed(undefined)}
      >
        {["0%", "50%", "100%"].map((y) => (
          <line key={y} x1="0" x2="100%" y1={y} y2={y} />
        ))}
        {points.map(({ at, value }, index) => (
          <g key={at} onPointerEnter={() => setPointed(index)}>
            <rect
              class="reach"
              x={share(index, points.length)}
              width={share(1, points.length)}
              height="100%"
            />
            <rect
              x={share(index + 0.15, points.length)}
              width={share(0.7, points.length)}
              y={share(most - (value ?? 0), most)}
              height={share(value ?? 0, most)}
              rx="1.5"
            />
          </g>
        ))}
      </svg>
      <p class="meta">
        <span>{utcDay(points[0]?.at)}</span>
        <span class="end">{utcDay(points.at(-1)?.at)}</span>
      </p>
    </figure>
  );
}
