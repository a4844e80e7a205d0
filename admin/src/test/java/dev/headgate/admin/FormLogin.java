package dev.headgate.admin;

import dev.headgate.Headgate;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.ee10.servlet.security.ConstraintMapping;
import org.eclipse.jetty.security.Constraint;
import org.eclipse.jetty.security.authentication.FormAuthenticator;

/** An application's own login page, in front of an admin servlet that goes by the container's roles. */
final class FormLogin extends HttpServlet {
    static void mount(ServletContextHandler context, Headgate headgate, String pattern) {
        Access access = Access.none().containerRole("support", Role.VIEWER).containerRole("ops", Role.EDITOR);
        context.addServlet(new AdminServlet(headgate, access), pattern);
        context.addServlet(new FormLogin(), "/login");
        var signedIn = new ConstraintMapping();
        signedIn.setPathSpec(pattern);
        signedIn.setConstraint(Constraint.ANY_USER);
        var security = AccessTest.usersNamedAfterTheirRoles("support", "ops", "customer");
        security.setAuthenticator(new FormAuthenticator("/login", "/login", false));
        security.addConstraintMapping(signedIn);
        context.setSessionHandler(new SessionHandler());
        context.setSecurityHandler(security);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("text/html");
        response.getWriter().write("""
                <!doctype html><link rel="icon" href="data:,"><form method="post" action="/j_security_check">
                <input name="j_username"><input type="hidden" name="j_password" value="secret"><button>Sign in</button></form>""");
    }
}
