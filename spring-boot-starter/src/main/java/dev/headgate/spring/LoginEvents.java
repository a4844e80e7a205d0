package dev.headgate.spring;

import org.springframework.context.ApplicationListener;
import org.springframework.security.authentication.event.AbstractAuthenticationEvent;
import org.springframework.security.authentication.event.AbstractAuthenticationFailureEvent;
import org.springframework.security.authentication.event.AuthenticationSuccessEvent;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Hears of a failed authentication that a filter or controller handles by itself. A request's last attempt counts. */
final class LoginEvents implements ApplicationListener<AbstractAuthenticationEvent> {
    @Override
    public void onApplicationEvent(AbstractAuthenticationEvent event) {
        if (!(RequestContextHolder.getRequestAttributes() instanceof ServletRequestAttributes current)) {
            return;
        }
        if (event instanceof AbstractAuthenticationFailureEvent failure) {
            current.getRequest().setAttribute(SecurityChains.FAILURE, failure.getException());
        } else if (event instanceof AuthenticationSuccessEvent
                && current.getRequest().getAttribute(SecurityChains.REFUSED) == null) {
            current.getRequest().removeAttribute(SecurityChains.FAILURE);
        }
    }
}
