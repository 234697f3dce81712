export function isTopicName(name: string): boolean {
  return /^(?!\.\.?$)[\w.-]{1,249}$/.test(name);
}

export function checkedTopic(name: string): string {
  if (isTopicName(name)) return name;
  throw new Error("a topic's name has up to 249 letters, digits, dots, hyphens and underscores");
}
