const AFTER_DELIVERY_TOOLS = ['exchange_delivered_order_items', 'return_delivered_order_items'];
const CHANGING_TOOLS = [...ORDER_TOOLS, ...USER_TOOLS].filter((name) => !name.startsWith('get_'));

function breach(id, text) {
  return [{ id, text }];
}

function checkIdentity(results, ownerId) {
  const userIds = identifiedUserIds(results);
  if (userIds.length === 0) {
    return breach('user_not_identified', `Identify the user first, with ${USER_LOOKUP_TOOLS.join(' or ')}.`);
  }
  if (ownerId === undefined) return [];
  const changedFor = results
    .filter((result) => isSuccessOf(result, CHANGING_TOOLS))
    .map((result) => asText(result.json?.user_id))
    .find((id) => userIds.includes(id));
  const allowed = changedFor === undefined ? userIds : [changedFor];
  if (allowed.includes(ownerId)) return [];
  return breach('other_users_order', `This conversation serves ${allowed[0]}, but the order is another user's.`);
}

function checkStatus(order, orderId) {
  if (order === undefined) {
    return breach(
      'order_not_read',
      `No result shows order '${orderId}'. Read it with get_order_details (order ids begin with '#').`,
    );
  }
  const status = asText(order.status);
  if (status === '' || status === 'delivered') return [];
  return breach('order_not_delivered', `An exchange needs the status 'delivered', but ${orderId} is '${status}'.`);
}

function checkEarlierCalls(pending, orderId) {
  const tool = earlierPendingToolsOnOrder(pending, orderId).find((name) => AFTER_DELIVERY_TOOLS.includes(name));
  if (tool === undefined) return [];
  return breach(
    'order_used_by_earlier_call',
    `Order ${orderId} allows a single exchange or return, and this message already calls ${tool} on it.`,
  );
}

function arePaired(oldIds, newIds) {
  return oldIds.length > 0 && oldIds.length === newIds.length && ![...oldIds, ...newIds].includes('');
}

function checkPairing(oldIds, newIds) {
  if (arePaired(oldIds, newIds)) return [];
  return breach(
    'item_lists_unpaired',
    `Expected one or more items with one replacement each, but got [${oldIds}] and [${newIds}].`,
  );
}

function checkItemsHeld(order, oldIds) {
  const excess = itemIdsBeyondOrder(order, oldIds.filter((id) => id !== ''));
  if (excess.length === 0) return [];
  return breach(
    'item_not_in_order',
    `Only items of the order qualify, but it lacks these or holds fewer than listed: ${excess.join(', ')}.`,
  );
}

function checkSwap({ oldId, newId, oldItem, oldProduct, newProductId, newVariant }) {
  if (oldId === newId) {
    return breach('same_item', `Item ${oldId} would replace itself. The replacement must have other options.`);
  }
  const productId = asText(oldItem?.product_id);
  if (productId === '') return [];
  const isOtherProduct = newProductId !== undefined && newProductId !== productId;
  const isUnlisted = isObject(oldProduct?.variants) && entryById(oldProduct.variants, newId) === undefined;
  if (isOtherProduct || isUnlisted) {
    return breach('not_same_product', `Item ${oldId} needs a variant of product ${productId}, and ${newId} is none.`);
  }
  if (oldProduct === undefined) {
    return breach('product_not_read', `Call get_product_details for ${productId} to see if ${newId} is in stock.`);
  }
  if (newVariant?.available !== false) return [];
  return breach('new_item_unavailable', `A replacement must be in stock, but ${newId} is unavailable.`);
}

// Item changes to pending orders are charged at once, so earlier ones in the message draw on the same balance.
function earlierCharges(results, pending, methodId) {
  const charges = pending
    .filter((call) => call.isEarlier && call.name === 'modify_pending_order_items')
    .map((call) => asObject(call.args))
    .filter((args) => asText(args.payment_method_id) === methodId)
    .map((args) => itemSwaps(results, currentOrder(results, args.order_id), args.item_ids, args.new_item_ids))
    .map(priceDifference);
  return sumMoney(charges.filter((amount) => amount > 0));
}

function checkPaymentMethod(user, methodId) {
  if (methodId === '') {
    return breach('payment_method_invalid', 'A payment method chosen by the user is required, but none was given.');
  }
  if (!isObject(user?.payment_methods) || findPaymentMethod(user, methodId) !== undefined) return [];
  const held = Object.keys(user.payment_methods).join(', ');
  return breach('payment_method_invalid', `Expected one of the user's methods (${held}), but got ${methodId}.`);
}

// An unseen balance is no breach: line 134 orders no look-up, and the tool itself refuses a card that falls short.
function checkGiftCard(user, methodId, difference, reserved) {
  if (difference === undefined || difference <= 0) return [];
  const balance = giftCardBalance(user, methodId);
  if (balance === undefined) return [];
  const left = balance - reserved;
  const shortfall = sumMoney([difference, -left]);
  if (shortfall === undefined || shortfall <= CENT) return [];
  return breach(
    'gift_card_balance_too_low',
    `The user owes ${difference.toFixed(2)}, but ${methodId} has ${left.toFixed(2)} left. Ask for another method.`,
  );
}

function describeOptions(item) {
  return Object.entries(asObject(item.options)).map(([name, value]) => `${name}: ${asText(value)}`).join(', ');
}

function swapFacts(swaps) {
  const changes = swaps
    .filter(({ oldItem, newVariant }) => oldItem && newVariant)
    .map(({ oldItem, newVariant }) =>
      `${asText(oldItem.name)} from (${describeOptions(oldItem)}) to (${describeOptions(newVariant)})`);
  return changes.length === 0 ? [] : [`The call exchanges: ${changes.join('; ')}.`];
}

function keptItemFacts(order, oldIds) {
  if (!Array.isArray(order?.items)) return [];
  const kept = objectsIn(order.items);
  for (const id of oldIds) {
    const position = kept.findIndex((item) => asText(item.item_id) === id);
    if (position >= 0) kept.splice(position, 1);
  }
  const names = kept.map((item) => asText(item.name)).join(', ');
  return [`Items of this order that the call does not exchange: ${names || 'none'}.`];
}

function priceFacts(difference) {
  if (difference === undefined) return [];
  if (difference === 0) return ['The exchange brings neither a charge nor a refund.'];
  return [`In total the user ${difference > 0 ? 'pays' : 'is refunded'} $${Math.abs(difference).toFixed(2)}.`];
}

function paymentFacts(user, order, methodId) {
  const facts = [];
  const method = findPaymentMethod(user, methodId);
  if (method !== undefined) {
    const label = [method.source, method.brand, method.last_four].map(asText).filter(Boolean).join(' ');
    const isOnlyMethod = Object.keys(user.payment_methods).length === 1;
    facts.push(`The call uses the user's ${label}, ${isOnlyMethod ? 'the only method' : 'one of several'} on file.`);
  }
  const originalId = asText(orderPayments(order)[0]?.payment_method_id);
  if (originalId !== '') {
    facts.push(`The call's payment method ${originalId === methodId ? 'is' : 'is not'} the order's original one.`);
  }
  return facts;
}

function derive(args, { results, pending }) {
  const call = asObject(args);
  const orderId = asText(call.order_id);
  const methodId = asText(call.payment_method_id);
  const oldIds = asIdList(call.item_ids);
  const newIds = asIdList(call.new_item_ids);
  const order = currentOrder(results, orderId);
  const ownerId = orderOwnerId(results, orderId);
  const user = currentUser(results, ownerId ?? identifiedUserIds(results)[0]);
  const swaps = arePaired(oldIds, newIds) ? itemSwaps(results, order, oldIds, newIds) : [];
  const difference = swaps.length > 0 ? priceDifference(swaps) : undefined;
  return {
    facts: [
      ...swapFacts(swaps),
      ...keptItemFacts(order, oldIds),
      ...priceFacts(difference),
      ...paymentFacts(user, order, methodId),
    ],
    violations: [
      ...checkIdentity(results, ownerId),
      ...checkStatus(order, orderId),
      ...checkEarlierCalls(pending, orderId),
      ...checkPairing(oldIds, newIds),
      ...checkItemsHeld(order, oldIds),
      ...swaps.flatMap(checkSwap),
      ...checkPaymentMethod(user, methodId),
      ...checkGiftCard(user, methodId, difference, earlierCharges(results, pending, methodId)),
    ],
  };
}
