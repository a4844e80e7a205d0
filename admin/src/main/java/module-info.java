/** The admin API and the dashboard, as a servlet. */
module dev.headgate.admin {
    requires transitive dev.headgate;
    // Static, because an embedded Tomcat has these packages in a module of another name.
    requires static transitive jakarta.servlet;
    requires com.google.gson;

    exports dev.headgate.admin;

    // For the Gson in core.
    opens dev.headgate.admin to
            dev.headgate;
}
