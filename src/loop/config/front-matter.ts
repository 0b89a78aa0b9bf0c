/** YAML between two lines of `---`, at the start of a text whose lines end in LF: the opening, then the YAML. */
export const FRONT_MATTER = /^(\s*---[^\S\n]*\n)((?:.*\n)*?)---[^\S\n]*(?:\n|$)/;
