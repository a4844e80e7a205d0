package dev.headgate.containers.ee;

import jakarta.annotation.Resource;
import jakarta.annotation.security.DeclareRoles;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;

/** Learns of its caller only from the thread. */
@Stateless
@DeclareRoles("customer")
public class Cashier {
    @Resource
    SessionContext session;

    @RolesAllowed("customer")
    public String caller() {
        return session.getCallerPrincipal().getName();
    }
}
