/** The RateLimit annotation and its vocabulary. */
module dev.headgate.annotations {
    requires static org.jspecify;

    exports dev.headgate.annotations;
}
