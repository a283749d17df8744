const TENANTS = [
  "Alder",
  "Birch",
  "Cedar",
  "Dogwood",
  "Elm",
  "Fir",
  "Ginkgo",
  "Hazel",
  "Ivy",
  "Juniper",
  "Kauri",
  "Larch",
];

export const SUBLETTING = (tenant: string) =>
  `${tenant} Ltd shall not sublet any part of the premises without the prior written consent of the landlord.`;
export const BREAK_OPTION = (tenant: string, months: number) =>
  `${tenant} Ltd may exercise the break option by giving ${months} months of notice before the third anniversary.`;

/** Every lease has a break option; the first eight also limit subletting. */
export const LEASES = TENANTS.map((tenant, index) => ({
  source: `${tenant.toLowerCase()}.md`,
  subletting: index < 8 ? SUBLETTING(tenant) : undefined,
  breakOption: BREAK_OPTION(tenant, 3 + index),
  tenant,
}));

const ROUTINE = [
  "Rent",
  "Repairs",
  "Insurance",
  "Utilities",
  "Signage",
  "Parking",
  "Cleaning",
  "Access",
  "Waste",
  "Rates",
];

export const DATA_ROOM = Object.fromEntries(
  LEASES.map(({ source, tenant, subletting, breakOption }, index) => [
    source,
    [
      `# Lease of unit ${index + 1}`,
      `This lease lets unit ${index + 1} of the harbour estate to ${tenant} Ltd for ten years.`,
      ...ROUTINE.flatMap((matter) => [
        `## ${matter}`,
        `The tenant answers for ${matter.toLowerCase()} at unit ${index + 1} as the estate handbook of that year lays down.`,
      ]),
      "## Disputes",
      "A court of competent jurisdiction settles whatever the parties cannot agree between themselves.",
      "## Other terms",
      "Notices go by recorded post to the registered office of each party.",
      ...(subletting ? [subletting] : []),
      breakOption,
    ].join("\n\n"),
  ]),
);
