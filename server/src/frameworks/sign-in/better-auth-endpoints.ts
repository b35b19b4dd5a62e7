import { words } from '../shared/tables/naming';

/** By model, the methods of `auth.api` that write it: the core's, and those of the organization and admin plugins. */
const WRITERS: Record<string, ReadonlySet<string>> = {
  user: words(`signUpEmail verifyEmail changeEmail updateUser deleteUser setRole createUser adminUpdateUser banUser
    unbanUser removeUser`),
  account: words(`signUpEmail resetPassword changePassword setPassword deleteUser linkSocialAccount unlinkAccount
    refreshToken createUser removeUser setUserPassword`),
  session: words(`signUpEmail signInEmail signOut verifyEmail changePassword deleteUser updateSession revokeSession
    revokeSessions revokeOtherSessions createOrganization setActiveOrganization acceptInvitation setActiveTeam banUser
    impersonateUser stopImpersonating revokeUserSession revokeUserSessions removeUser`),
  verification: words('signInSocial requestPasswordReset resetPassword'),
  organization: words('createOrganization updateOrganization deleteOrganization'),
  member: words(`createOrganization deleteOrganization acceptInvitation addMember removeMember updateMemberRole
    leaveOrganization`),
  invitation: words('deleteOrganization createInvitation cancelInvitation acceptInvitation rejectInvitation'),
  team: words('createTeam updateTeam removeTeam'),
  teamMember: words('addTeamMember removeTeamMember'),
};

export const CORE_MODELS = ['user', 'account', 'session', 'verification'];
export const PLUGIN_MODELS = new Map([
  ['organization', ['organization', 'member', 'invitation', 'team', 'teamMember']],
]);
export const ONLY_READS = /^(get|list|has|check|view|userHas|accountInfo|verifyPassword)/;

export function modelsWrittenBy(method: string): string[] {
  return Object.keys(WRITERS).filter((model) => WRITERS[model]?.has(method));
}
