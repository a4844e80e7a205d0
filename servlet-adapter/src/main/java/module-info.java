/** A Servlet filter that enforces limits. */
module dev.headgate.servlet {
    requires transitive dev.headgate;
    requires static jakarta.cdi;
    // Static, because an embedded Tomcat has these packages in a module of another name.
    requires static transitive jakarta.servlet;

    exports dev.headgate.servlet;
}
