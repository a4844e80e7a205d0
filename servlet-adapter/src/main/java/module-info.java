/** A Servlet filter that enforces limits. */
module dev.headgate.servlet {
    requires transitive dev.headgate;
    requires transitive jakarta.servlet;

    exports dev.headgate.servlet;
}
